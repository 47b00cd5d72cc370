import { existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { readSource } from '../../../../src/engine/adapters/sources/read-source'
import { setTrusted } from '../../../../src/engine/adapters/studio/trust'
import { encodePng } from '../../../../src/engine/core/image/image'
import { setReadable } from '../../../../src/engine/io/trust/reach'
import { runQueueOf } from '../../../../src/main/host/runs/queue'
import { startHost } from '../../../app/host/start-host'
import { runCli } from '../../../helpers/cli'
import { fixtureWorkspace } from '../../../helpers/fixture-files'
import { quadDocument, saveJson } from '../../../helpers/gltf-files'
import { copyOfSample } from '../../../helpers/sample'
import { tempFolder } from '../../../helpers/temp-folder'

const PNG = Buffer.from(await encodePng({ width: 1, height: 1, data: Uint8Array.of(9, 8, 7, 255) }))
const read = (path) => readSource(path, { dependOn: () => {}, note: () => {} })
const refusalOf = (folderToAllow) => ({ problem: { folderToAllow } })

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

function objNaming(path, texture) {
  put(path.replace(/obj$/, 'mtl'), `newmtl wool\nmap_Kd ${texture}\n`)
  return put(path, 'usemtl wool\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n')
}

const textureOf = async (path) => Buffer.from((await read(path)).materials[0].baseColorTexture.bytes)

let home: string
beforeEach(() => {
  home = tempFolder()
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home)
  vi.stubEnv('GARMENT_USER_DATA', tempFolder())
  for (const folder of ['.git', 'project/configs', 'game/clothing/configs', 'repo/.git'])
    mkdirSync(join(home, folder), { recursive: true })
  put(join(home, 'game', 'project.godot'), '')
})

describe('a texture that a mesh names', () => {
  it.each([
    ['export/a.obj', 'export/any/folder/wool.png'],
    ['project/garments/a.obj', 'project/scans/wool.png'],
    ['game/clothing/garments/a.obj', 'game/assets/wool.png'],
    ['repo/meshes/a.obj', 'repo/images/wool.png'],
    ['a.obj', 'wool.png'],
  ])('is read for %s from %s', async (mesh, texture) => {
    expect(await textureOf(objNaming(join(home, mesh), put(join(home, texture), PNG)))).toEqual(PNG)
  })

  it.each([
    ['Downloads/a.obj', '../Pictures/me.png'],
    ['Downloads/a.obj', 'textures/../../Pictures/me.png'],
    ['project/garments/a.obj', '../../Pictures/me.png'],
    ['a.obj', 'Pictures/me.png'],
  ])('is refused for %s as %s, until its folder is allowed', async (mesh, written) => {
    const pictures = dirname(put(join(home, 'Pictures', 'me.png'), PNG))
    const path = objNaming(join(home, mesh), written)
    await expect(read(path)).rejects.toMatchObject(refusalOf(pictures))
    await setReadable(pictures, true)
    await setTrusted(tempFolder(), true)
    expect(await textureOf(path)).toEqual(PNG)
  })

  it.each(['Documents/Divorce materials', 'Textures', 'tex', 'Documents/Marvelous Designer'])(
    'is refused in %s, whatever the folder is called',
    async (folder) => {
      const scan = put(join(home, folder, 'scan.png'), PNG)
      await expect(read(objNaming(join(home, 'export', 'a.obj'), scan))).rejects.toMatchObject(refusalOf(dirname(scan)))
    },
  )

  it('is judged by where a link leads', async () => {
    const pictures = dirname(put(join(home, 'Pictures', 'me.png'), PNG))
    const path = objNaming(join(home, 'Downloads', 'a.obj'), 'textures/me.png')
    symlinkSync(pictures, join(home, 'Downloads', 'textures'), 'junction')
    await expect(read(path)).rejects.toMatchObject(refusalOf(pictures))
  })

  it('is taken from beside the mesh, without a question, where a copy is there', async () => {
    const path = objNaming(join(home, 'export', 'a.obj'), put(join(home, 'Desktop', 'wool.png'), 'private'))
    put(join(home, 'export', 'wool.png'), PNG)
    expect(await textureOf(path)).toEqual(PNG)
  })
})

it("holds a glTF's images and buffers to the same rule", async () => {
  const [photo, quad] = [put(join(home, 'Pictures', 'me.png'), PNG), () => quadDocument().document]
  const showing = await saveJson(quad(), (json) => Object.assign(json, { images: [{ uri: photo }] }))
  await expect(read(showing)).rejects.toMatchObject(refusalOf(dirname(photo)))

  const moved = join(home, 'shared.BIN')
  const path = await saveJson(quad(), (json) => Object.assign(json.buffers[0], { uri: moved }))
  renameSync(join(dirname(path), 'mesh.bin'), moved)
  await expect(read(path)).rejects.toMatchObject(refusalOf(home))
  await setReadable(home, true)
  expect((await read(path)).indices).toHaveLength(6)
})

describe('a workspace that names a private photo', () => {
  async function prying(config = {}) {
    const fixture = await fixtureWorkspace({ config })
    const photo = put(join(home, 'Pictures', 'me.png'), PNG)
    const mtl = fixture.sourcePath.replace(/obj$/, 'mtl')
    put(mtl, `${readFileSync(mtl, 'utf8')}\nmap_Kd ${photo}\n`)
    return { ...fixture, pictures: dirname(photo), glb: join(fixture.workspace, 'out', 'Female_Test_Legs.glb') }
  }

  it('ships nothing until `garment allow` names the folder', async () => {
    const { configPath, pictures, glb } = await prying()
    const refused = await runCli(['run', configPath])
    expect([refused.code, existsSync(glb)]).toEqual([3, false])
    expect(refused.stderr).toContain(`garment allow "${pictures}"`)
    await runCli(['allow', pictures])
    expect((await runCli(['allow'])).stdout.trim()).toBe(pictures)
    await runCli(['run', configPath])
    expect(readFileSync(glb).includes(PNG)).toBe(true)
    await runCli(['allow', '--remove', pictures])
    expect((await runCli(['run', configPath, '--force'])).code).toBe(3)
  })

  it('cannot have it as a fabric either', async () => {
    const md = { template: 'skirt', texture: join(home, 'Pictures', 'me.png') }
    const { configPath, pictures } = await prying({ source: undefined, body: (await copyOfSample()).bodyPath, md })
    expect((await runCli(['run', configPath])).stderr).toContain(`garment allow "${pictures}"`)
  })

  it("cannot have it as a part's texture", async () => {
    const texture = put(join(home, 'Pictures', 'me.png'), PNG)
    const { configPath } = await fixtureWorkspace({ config: { parts: { Skirt: { slot: 'Legs', texture } } } })
    expect((await runCli(['run', configPath])).stderr).toContain(`garment allow "${dirname(texture)}"`)
  })

  it('has the app ask, and go on if the user agrees', async () => {
    const { workspace, configPath, pictures } = await prying()
    const confirm = vi.fn().mockResolvedValueOnce(false).mockResolvedValueOnce(true)
    const { host } = startHost(workspace, { confirm })
    const run = async () => (await runQueueOf(host).add([{ configPath, to: 'census' }]))[0].exitCode
    expect([await run(), await run(), await run()]).toEqual([3, 0, 0])
    expect(confirm.mock.calls.map(([{ question }]) => question.includes(pictures))).toEqual([true, true])
  })
})
