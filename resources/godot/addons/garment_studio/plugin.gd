## Enabling the plug-in adds the optional autoload. garments.gd works without it.
@tool
extends EditorPlugin

const AUTOLOAD := "GarmentStudio"


func _enable_plugin() -> void:
	add_autoload_singleton(AUTOLOAD, "res://addons/garment_studio/auto_drive.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)
