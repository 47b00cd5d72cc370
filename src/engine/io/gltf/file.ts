/** Opens a glTF or GLB file as far as its JSON. `document.ts` then decodes what a reader needs of it. */
import { readFileSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { unescape as unescapeUri } from 'node:querystring'
import { GLB_BUFFER, type GLTF, type JSONDocument, Logger, PlatformIO } from '@gltf-transform/core'
import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import { tooManyBytes } from '../../core/image/image'
import { errorCode } from '../files/file-error'
import { refuseLfsPointer } from '../files/lfs'
import { followLinks } from '../files/within'
import { type FoundFile, findSideFile } from '../trust/side-files'
import { checkJsonSize } from './json-size'

export interface GltfFile extends JSONDocument {
  path: string
}

export type DependOn = (path: string) => void

const EXPORT_AGAIN = 'Export it again as glTF 2.0.'
const GLB_HEADER_BYTES = 20
/** Matches a web address or a network share. One letter before a colon is a drive, and does not match. */
const REMOTE = /^([a-z][a-z0-9+.-]+:|[\\/]{2})/i
/**
 * The buffer file extensions that glTF specifies. A buffer has no signature, so only its name keeps other files from
 * being read as one.
 */
const BUFFER_FILE = /\.(bin|glbin|glbuf)$/i
/** Extensions that are read, and those that change only how a mesh looks. */
const READABLE_EXTENSION =
  /^KHR_(draco_mesh_compression|mesh_quantization)$|^(EXT|KHR)_(meshopt_compression|mesh_gpu_instancing)$|_(materials?|texture|lights)_/

/** glTF-Transform's reader and writer, held to local files and kept off the console. */
export class LocalIO extends PlatformIO {
  /** Where each URI led. */
  readonly sideFiles = new Map<string, string>()
  /**
   * An error to report after reading. glTF-Transform ignores an image that it cannot load, but a refusal must reach the
   * user.
   */
  refusal?: InputError
  private sideBytes = 0

  constructor(
    private readonly path = '',
    private readonly dependOn: DependOn = () => {},
  ) {
    super()
    this.setLogger(new Logger(Logger.Verbosity.SILENT)).setStrictResources(false)
  }

  protected readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>
  protected readURI(uri: string, type: 'text'): Promise<string>
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    const bytes = readLocalFile(uri, (size) => this.checkSize(uri, size))
    if (uri === this.path) checkContainer(uri, bytes)
    return bytes
  }

  private checkSize(file: string, size: number): void {
    const isSide = file !== this.path
    if (isSide && !BUFFER_FILE.test(file) && size > LIMITS.imageBytes) this.refuse(tooManyBytes(file))
    if (isSide) this.sideBytes += size
    const [bytes, limit] = size > LIMITS.sourceBytes ? [size, LIMITS.sourceBytes] : [this.sideBytes, LIMITS.sideBytes]
    if (bytes <= limit) return
    const message = `${bytes === size ? 'The file is' : 'With its other side files, it is'} over ${limit / 1024 ** 3} GB.`
    this.refuse(new InputError({ file, message, fix: 'Export it with less detail.' }))
  }

  private refuse(error: unknown): never {
    if (error instanceof InputError) this.refusal ??= error
    throw error
  }

  private find(folder: string, uri: string): FoundFile | undefined {
    const search = { mesh: this.path, folders: [resolve(folder)], dependOn: this.dependOn }
    try {
      return findSideFile([unescapeUri(uri), uri], search)
    } catch (error) {
      return this.refuse(error)
    }
  }

  protected resolve(folder: string, uri: string): string {
    const found = this.find(folder, uri)
    if (found) {
      this.sideFiles.set(uri, found.path)
      return found.path
    }
    const reason = REMOTE.test(uri) ? 'nothing is fetched from a network' : 'that file does not exist'
    throw new InputError({
      file: this.path,
      message: `It needs ${uri}, and ${reason}.`,
      fix: 'Put the file beside it, or export it as one GLB.',
    })
  }

  protected dirname(path: string): string {
    return dirname(path)
  }
}

/** Runs `read` on a file. Whatever a malformed file trips over comes out as an `InputError` that names it. */
export async function withGltf<T>(
  path: string,
  dependOn: DependOn | undefined,
  read: (file: GltfFile) => Promise<T> | T,
): Promise<T> {
  return blamingFile(path, async () => {
    const io = new LocalIO(path, dependOn)
    const file = { path, ...(await io.readAsJSON(path)) }
    if (io.refusal) throw io.refusal
    for (const { uri = '' } of file.json.buffers ?? []) checkBufferFile(path, io.sideFiles.get(uri))
    if (!String(file.json.asset?.version).startsWith('2.')) throw damaged(file, undefined, 'It is not a glTF 2.0 file.')
    const unknown = file.json.extensionsRequired?.find((name) => !READABLE_EXTENSION.test(name))
    if (unknown) {
      throw new InputError({ file: path, message: `It needs ${unknown}.`, fix: 'Export it without that extension.' })
    }
    return read(file)
  })
}

function checkBufferFile(path: string, bufferPath: string | undefined): void {
  if (!bufferPath || BUFFER_FILE.test(followLinks(bufferPath))) return
  const message = `Its buffer ${bufferPath} is not a .bin file.`
  throw new InputError({ file: path, message, fix: 'Export it as one GLB.' })
}

export async function blamingFile<T>(path: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read()
  } catch (error) {
    if (error instanceof InputError) throw error
    const cause = error instanceof Error ? error.message : String(error)
    throw damaged({ path }, undefined, `It is damaged or cut short (${cause.replace(/\s+/g, ' ')}).`)
  }
}

export function damaged({ path }: { path: string }, place: string | undefined, message: string): InputError {
  return new InputError({ file: path, place, message, fix: EXPORT_AGAIN })
}

/** An entry's own name, where it has one. */
export function givenName({ name }: { name?: unknown }): string | undefined {
  return typeof name === 'string' && name ? name : undefined
}

/** Returns a node's name, else its mesh's, else one made from its index. */
export function nodeName(file: GltfFile, index: number): string {
  const node = entry(file, 'nodes', index)
  return (
    givenName(node) ??
    (node.mesh === undefined ? undefined : givenName(entry(file, 'meshes', node.mesh))) ??
    `Node_${index}`
  )
}

type Lists =
  | 'accessors'
  | 'bufferViews'
  | 'buffers'
  | 'images'
  | 'materials'
  | 'meshes'
  | 'nodes'
  | 'samplers'
  | 'skins'
  | 'textures'

/** An entry of one of the file's lists, which another entry has referred to. */
export function entry<L extends Lists>(file: GltfFile, list: L, index: number): NonNullable<GLTF.IGLTF[L]>[number] {
  const found = Number.isInteger(index) ? file.json[list]?.[index] : undefined
  if (!found || typeof found !== 'object')
    throw damaged(file, `${list}[${index}]`, 'The file refers to this entry but does not have it.')
  return found
}

/** The bytes that a buffer view covers, not copied. */
export function viewBytes(file: GltfFile, view: GLTF.IBufferView): Uint8Array {
  const { buffer, byteOffset = 0, byteLength } = view
  const bytes = file.resources[entry(file, 'buffers', buffer).uri ?? GLB_BUFFER]
  if (!(bytes && byteOffset >= 0 && byteOffset + byteLength <= bytes.length)) {
    throw damaged(file, `buffers[${buffer}]`, 'Its data is missing or cut short.')
  }
  return bytes.subarray(byteOffset, byteOffset + byteLength)
}

export function readLocalFile(path: string, checkSize: (bytes: number) => void): Uint8Array {
  const refuse = (message: string, fix: string): InputError => new InputError({ file: path, message, fix })
  const orRefuse = <T>(read: () => T): T => {
    try {
      return read()
    } catch (error) {
      const code = errorCode(error)
      if (code === 'ENOENT') throw refuse('The file does not exist.', 'Check the path, or put the file back.')
      throw refuse(`The file cannot be read (${code}).`, 'Close any program that holds it, and check its rights.')
    }
  }
  const status = orRefuse(() => statSync(path))
  if (!status.isFile()) throw refuse('This is not a file.', 'Name a .glb or .gltf file.')
  if (status.size === 0) throw refuse('The file is empty.', EXPORT_AGAIN)
  checkSize(status.size)
  const bytes = orRefuse(() => readFileSync(path))
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length)
}

function checkContainer(path: string, bytes: Uint8Array): void {
  const start = new TextDecoder().decode(bytes.subarray(0, 256))
  if (start.trimStart().startsWith('{')) {
    checkJsonSize(path, bytes)
    return
  }
  refuseLfsPointer(path, bytes)
  if (!start.startsWith('glTF')) throw damaged({ path }, undefined, 'It is not a glTF or GLB file.')
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  if (bytes.length < GLB_HEADER_BYTES || bytes.length < header.getUint32(8, true)) {
    throw damaged({ path }, `byte ${bytes.length}`, 'The file is cut short.')
  }
  if (header.getUint32(4, true) !== 2) throw damaged({ path }, undefined, 'It is not a glTF 2.0 file.')
  checkJsonSize(path, bytes.subarray(GLB_HEADER_BYTES, GLB_HEADER_BYTES + header.getUint32(12, true)))
}
