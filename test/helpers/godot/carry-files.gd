## An autoload for as-program.mjs. It puts the job's files at their paths, and prints the results.
extends Node

var _folder: String


func _init() -> void:
	var paths: Array = JSON.parse_string(FileAccess.get_file_as_string("res://carried.json"))
	for index: int in paths.size():
		var path: String = paths[index]
		DirAccess.make_dir_recursive_absolute(path.get_base_dir())
		var bytes := FileAccess.get_file_as_bytes("res://carried-%d" % index)
		FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	OS.set_environment("GARMENT_TEST_BED_JOB", paths[0])
	_folder = str(paths[0]).get_base_dir()


func _exit_tree() -> void:
	for file: String in DirAccess.get_files_at(_folder):
		if file.ends_with(".png") or file == "result.json":
			var bytes := FileAccess.get_file_as_bytes(_folder.path_join(file))
			print("FILE ", file, " ", Marshalls.raw_to_base64(bytes))
