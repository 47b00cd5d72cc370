import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { boundsOf } from '../../../../src/engine/core/geometry/mesh'
import { encodePng } from '../../../../src/engine/core/image/image'
import { BLENDERS, blenderWorkspace, inBlender } from '../../../helpers/blender'
import { tempFolder } from '../../../helpers/temp-folder'

const SAVE_AS_BOTH = `
def save(name):
    bpy.ops.export_scene.fbx(filepath=f"{folder}/{name}.FBX", add_leaf_bones=False)
    bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/{name}.blend")

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.obj_import(filepath=source, global_scale=0.001)
tree = bpy.data.materials[0].node_tree
image = tree.nodes.new("ShaderNodeTexImage")
image.image = bpy.data.images.load(f"{folder}/cloth.png")
tree.links.new(image.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
save("skirt")
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=body, bone_heuristic="BLENDER")
for shape in [found for found in bpy.data.objects if found.name == "Icosphere"]:
    bpy.data.objects.remove(shape)
save("body")`

const DRESS_THE_SCENE = `
bpy.ops.wm.open_mainfile(filepath=blend)
bpy.context.view_layer.objects.active = bpy.data.objects[0]
if bpy.app.version >= (4, 2):
    bpy.ops.object.shade_auto_smooth()
world = bpy.context.scene.world = bpy.data.worlds.new("Studio")
world.use_nodes = True
world.node_tree.nodes.new("ShaderNodeTexEnvironment").image = bpy.data.images.load(photo)
reference = bpy.data.objects.new("Reference", None)
reference.empty_display_type = "IMAGE"
reference.data = bpy.data.images.load(photo)
bpy.context.scene.collection.objects.link(reference)
bpy.ops.wm.save_mainfile()`

const LINK_PHOTO = `
bpy.ops.wm.open_mainfile(filepath=blend)
bpy.data.images["cloth.png"].filepath = photo
bpy.ops.wm.save_mainfile()`

test.each(BLENDERS)('$name converts FBX and .blend sources and bodies, once', async ({ blender }) => {
  const { garment, workspace, workDir, sourcePath, bodyPath, changeConfig, exported } = await blenderWorkspace(blender)
  const texture = await encodePng({ width: 1, height: 1, data: Uint8Array.of(10, 200, 90, 255) })
  writeFileSync(join(workspace, 'cloth.png'), texture)
  await inBlender(blender, SAVE_AS_BOTH, { folder: workspace, source: sourcePath, body: bodyPath })

  for (const [source, body] of [
    ['skirt.FBX', 'body.blend'],
    ['skirt.blend', 'body.FBX'],
  ]) {
    changeConfig((config) => Object.assign(config, { source, body, align: { scale_z: 1 } }))
    const { code, output } = await garment('run')
    expect(code, output).toBe(0)
    const { islands } = JSON.parse(readFileSync(join(workDir, 'census.json'), 'utf8'))
    expect(islands.map(({ verts, tris }) => [verts, tris])).toEqual([[216, 384]])
    const { parts, materials } = await exported()
    expect(boundsOf(parts[0].mesh.positions).max[2]).toBeCloseTo(1.1, 1)
    expect(Buffer.compare(materials[0].baseColorTexture.bytes, texture)).toBe(0)
  }

  const withoutBlender = ['--blender', join(workspace, 'none')]
  expect((await garment('run', '--force', ...withoutBlender)).code).toBe(0)
  writeFileSync(join(workspace, 'cloth.png'), await encodePng({ width: 1, height: 1, data: new Uint8Array(4) }))
  expect((await garment('run', ...withoutBlender)).stderr).toContain('There is no Blender at')

  const photo = join(tempFolder(), 'me.png')
  writeFileSync(photo, texture)
  await inBlender(blender, DRESS_THE_SCENE, { blend: join(workspace, 'skirt.blend'), photo })
  expect(await garment('run', '--to', 'census')).toMatchObject({ code: 0 })
  await inBlender(blender, LINK_PHOTO, { blend: join(workspace, 'skirt.blend'), photo })
  expect((await garment('run')).stderr).toContain(`garment allow "${dirname(photo)}"`)

  writeFileSync(join(workspace, 'skirt.blend'), 'not a blend file')
  const damaged = await garment('run')
  expect(damaged.code).toBe(3)
  expect(damaged.stderr).toMatch(/skirt\.blend: Blender [\d.]+ could not read it/)
})
