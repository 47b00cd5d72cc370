import * as three from 'three'
import type { Material, Texture } from '../../../shared/model'

/** Larger textures are scaled down as they are decoded. */
const LARGEST_TEXTURE = 4096
/** Fault paint shows through this much skin, in metres: the cloth that it marks is inside the body. */
const SEE_THROUGH = 0.08

/** By glTF's constants. */
const WRAPPING: Record<number, three.Wrapping> = {
  33071: three.ClampToEdgeWrapping,
  33648: three.MirroredRepeatWrapping,
}
const NEAREST = 9728

interface Band {
  bandMin: three.IUniform<three.Vector3>
  bandMax: three.IUniform<three.Vector3>
  /** A direction, then the least cosine with it. */
  bandFacing: three.IUniform<three.Vector4>
}

/** A texture that cannot be decoded is left off, so that the shape can still be seen. */
async function loadTexture(texture: Texture | undefined, colorSpace: three.ColorSpace): Promise<three.Texture | null> {
  if (!texture) return null
  const options: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' }
  let bitmap = await createImageBitmap(new Blob([texture.bytes as Uint8Array<ArrayBuffer>]), options).catch(() => null)
  if (!bitmap) return null
  if (bitmap.width > LARGEST_TEXTURE) {
    const full = bitmap
    bitmap = await createImageBitmap(full, { ...options, resizeWidth: LARGEST_TEXTURE, resizeQuality: 'high' })
    full.close()
  }
  const map = new three.Texture(bitmap)
  map.addEventListener('dispose', () => map.image.close())
  const [wrapS, wrapT] = [texture.sampler?.wrapS, texture.sampler?.wrapT].map(
    (mode) => WRAPPING[mode ?? 0] ?? three.RepeatWrapping,
  )
  const magFilter = texture.sampler?.magFilter === NEAREST ? three.NearestFilter : three.LinearFilter
  return Object.assign(map, { colorSpace, flipY: false, wrapS, wrapT, magFilter, anisotropy: 4, needsUpdate: true })
}

/** Pushed back a little, so that the wireframe lies on top of it. */
const SURFACE = { side: three.DoubleSide, polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 }

export async function ownMaterial(material: Material): Promise<three.MeshStandardMaterial> {
  const [red, green, blue, opacity] = material.baseColor
  const [map, normalMap] = await Promise.all([
    loadTexture(material.baseColorTexture, three.SRGBColorSpace),
    loadTexture(material.normalTexture, three.NoColorSpace),
  ])
  if (normalMap) normalMap.channel = 1
  const own = new three.MeshStandardMaterial({
    ...SURFACE,
    side: material.doubleSided === false ? three.FrontSide : three.DoubleSide,
    color: new three.Color(red, green, blue),
    roughness: Math.max(0.35, material.roughness),
    map,
    normalMap,
    // glTF's v runs down the image.
    normalScale: new three.Vector2(1, -1).multiplyScalar(material.normalTexture?.scale ?? 1),
    opacity,
    transparent: material.alphaMode === 'BLEND',
    alphaTest: material.alphaMode === 'MASK' ? (material.alphaCutoff ?? 0.5) : 0,
  })
  // The geometry's `color` holds the view's own paint, so the source's vertex colours are in `tint`.
  own.customProgramCacheKey = () => 'tint'
  own.onBeforeCompile = (shader) => {
    shader.vertexShader = `attribute vec4 tint; varying vec4 vTint;\n${shader.vertexShader}`.replace(
      '#include <project_vertex>',
      '#include <project_vertex>\nvTint = tint;',
    )
    shader.fragmentShader = `varying vec4 vTint;\n${shader.fragmentShader}`.replace(
      '#include <color_fragment>',
      'diffuseColor *= vTint;',
    )
  }
  return own
}

export const clayMaterial = (color: number): three.MeshStandardMaterial =>
  new three.MeshStandardMaterial({ ...SURFACE, color, roughness: 0.75 })

export const paintedMaterial = (): three.MeshStandardMaterial =>
  new three.MeshStandardMaterial({ ...SURFACE, vertexColors: true, roughness: 0.9 })

export const xrayMaterial = (): three.MeshStandardMaterial =>
  new three.MeshStandardMaterial({ ...SURFACE, color: 0x6fb0ff, transparent: true, opacity: 0.3, depthWrite: false })

export const wireMaterial = (): three.MeshBasicMaterial =>
  new three.MeshBasicMaterial({ wireframe: true, color: 0x10141c, transparent: true, opacity: 0.45 })

/** Draws the `fault` attribute alone, nearer to the eye than it is. */
export function faultMaterial(): three.MeshBasicMaterial {
  const material = new three.MeshBasicMaterial({ side: three.DoubleSide, transparent: true, depthWrite: false })
  material.customProgramCacheKey = () => 'fault'
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `attribute vec4 fault; varying vec4 vFault;\n${shader.vertexShader}`.replace(
      '#include <project_vertex>',
      `#include <project_vertex>
      vFault = vec4(fault.rgb * fault.a, fault.a);
      float nearer = max(0.2, 1.0 - ${SEE_THROUGH} / length(mvPosition.xyz));
      gl_Position = projectionMatrix * vec4(mvPosition.xyz * nearer, 1.0);`,
    )
    shader.fragmentShader = `varying vec4 vFault;\n${shader.fragmentShader}`.replace(
      '#include <color_fragment>',
      'if (vFault.a < 0.02) discard; diffuseColor = vec4(vFault.rgb / vFault.a, vFault.a);',
    )
  }
  return material
}

/** Tints whatever part of the surface lies inside the band and faces its way. */
export function withBand(material: three.MeshStandardMaterial, band: Band): three.MeshStandardMaterial {
  material.customProgramCacheKey = () => 'band'
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, band)
    shader.vertexShader = `varying vec3 vPlace, vOutward;\n${shader.vertexShader}`.replace(
      '#include <project_vertex>',
      '#include <project_vertex>\nvPlace = transformed; vOutward = objectNormal;',
    )
    shader.fragmentShader =
      `varying vec3 vPlace, vOutward; uniform vec3 bandMin, bandMax; uniform vec4 bandFacing;\n${shader.fragmentShader}`.replace(
        '#include <color_fragment>',
        `#include <color_fragment>
      bool isInside = all(greaterThan(vPlace, bandMin)) && all(lessThan(vPlace, bandMax));
      if (isInside && dot(normalize(vOutward), bandFacing.xyz) >= bandFacing.w) diffuseColor.rgb = vec3(0.95, 0.3, 0.02);`,
      )
  }
  return material
}
