/** The shapes of `fixture.ts` as files. Each writer makes the folders that it needs and returns the path. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { bodyGlb, clipPackGlb, objFiles } from '../../src/engine/services/sample/sample-files'
import type { SourceMesh } from '../../src/shared/model'
import { asSource, fixtureBody, fixtureClip, fixtureRig, fixtureSkirt } from './fixture'
import { tempFolder } from './temp-folder'

function put(path: string, content: Uint8Array | string): string {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

/** With its MTL and textures, and in millimetres unless `scale` says otherwise. */
export function writeObjFile(path: string, source: SourceMesh = asSource({ Skirt: fixtureSkirt() }), scale = 1000) {
  for (const [name, content] of Object.entries(objFiles(basename(path), source, scale))) {
    put(join(dirname(path), name), content)
  }
  return path
}

export const writeBodyFile = async (path: string, body = fixtureBody()) => put(path, await bodyGlb(body))

const gentleClips = () => [fixtureClip('Idle_Loop', 2), fixtureClip('Walk_Loop', 25), fixtureClip('Dance_Loop', 15)]

export async function writePackFile(path: string, clips = gentleClips(), rig = fixtureRig()) {
  return put(path, await clipPackGlb(rig, clips))
}

/** A workspace that runs from census to export. Keys of `config` replace the top-level keys of configs/skirt.json. */
export async function fixtureWorkspace({
  config = {},
  source = asSource({ Skirt: fixtureSkirt() }),
  body = fixtureBody(),
  clips = gentleClips(),
} = {}) {
  const workspace = tempFolder()
  const content = {
    name: 'skirt',
    source: 'garments/skirt.obj',
    body: 'bodies/body.glb',
    align: { scale_z: 0.001 },
    parts: { Skirt: { slot: 'Legs' } },
    export: { set: 'Test', gender: 'Female', out_dir: 'out' },
    expect: { penetration: { max_verts: 0, count: 'visible', anim_pack: ['anim/UAL1.glb'] } },
    ...config,
  }
  return {
    workspace,
    workDir: join(workspace, 'work', content.name),
    configPath: put(join(workspace, 'configs', 'skirt.json'), JSON.stringify(content, null, 2)),
    sourcePath: writeObjFile(join(workspace, 'garments', 'skirt.obj'), source),
    bodyPath: await writeBodyFile(join(workspace, 'bodies', 'body.glb'), body),
    packPath: await writePackFile(join(workspace, 'anim', 'UAL1.glb'), clips, body.rig),
  }
}
