/** Services take only certain sizes. The photo is padded to one, never stretched, and the padding is cut off again. */
import { encodePng, type Image } from '../../../engine/core/image/image'
import { readImage } from '../../../engine/io/image/read-image'
import { type Frame, fitted, type Size, warp, wholeFrame } from '../../perception/raster'
import type { EditRequest, Mask } from '../../ports'

/** Every file is encoded afresh from pixels, so none carries metadata. */
export interface Canvas extends Size {
  photo(): Promise<Uint8Array>
  /** The mask as a picture. `paint` gives the RGBA of an edited or a protected pixel from the photo's colour there. */
  mask(paint: (isEdited: boolean, photo: Uint8Array) => ArrayLike<number>): Promise<Uint8Array>
  /** A returned file without the padding. One of another shape is left whole, for the verifier to judge. */
  restore(file: Uint8Array): Promise<Image>
}

/** A picture that goes with the photo, and what the prompt calls it. */
export interface Attachment {
  label: string
  png: Uint8Array
}

const ATTACHMENT_SIDE = 1024

export function canvasOf(base: Image, mask: Mask, size: Size): Canvas {
  const fit = Math.min(size.width / base.width, size.height / base.height)
  // A photo that nearly fills the canvas keeps its own pixels.
  const scale = fit >= 1 && fit < 1.05 ? 1 : fit
  const frame: Frame = {
    origin: {
      x: -Math.floor((size.width - base.width * scale) / 2 + 1e-6) / scale,
      y: -Math.floor((size.height - base.height * scale) / 2 + 1e-6) / scale,
    },
    across: { x: size.width / scale, y: 0 },
    down: { x: 0, y: size.height / scale },
  }
  const photo = opaque(warp(base, frame, size, true), 128)
  return {
    ...size,
    photo: () => encodePng(photo),
    mask(paint) {
      const data = new Uint8Array(photo.data.length)
      for (let pixel = 0; pixel < size.width * size.height; pixel++) {
        const x = Math.floor(frame.origin.x + ((pixel % size.width) + 0.5) / scale)
        const y = Math.floor(frame.origin.y + (Math.floor(pixel / size.width) + 0.5) / scale)
        const isEdited = x >= 0 && x < mask.width && mask.data[y * mask.width + x] > 0
        data.set(paint(isEdited, photo.data.subarray(pixel * 4, pixel * 4 + 3)), pixel * 4)
      }
      return encodePng({ ...size, data })
    },
    async restore(file) {
      const image = await readImage(file, { name: "the editor's result", maxSide: 4096 })
      const [across, down] = [image.width / frame.across.x, image.height / frame.down.y]
      if (Math.abs(across / down - 1) > 0.04) return image
      const [width, height] = [base.width * across, base.height * down]
      const origin = { x: -frame.origin.x * across, y: -frame.origin.y * down }
      const inner = { origin, across: { x: width, y: 0 }, down: { x: 0, y: height } }
      return warp(image, inner, { width: Math.round(width), height: Math.round(base.height * across) }, true)
    },
  }
}

function opaque(image: Image, ground: number): Image {
  const { data } = image
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] === 255) continue
    for (let channel = at; channel < at + 3; channel++)
      data[channel] = ground + ((data[channel] - ground) * data[at + 3]) / 255
    data[at + 3] = 255
  }
  return image
}

/** Of the sizes, the one nearest the picture in shape. */
export function nearestShape<Shape extends Size>(shapes: Shape[], { width, height }: Size): Shape {
  const misfit = (shape: Size): number => Math.abs(Math.log((shape.width / shape.height) * (height / width)))
  return shapes.reduce((best, shape) => (misfit(shape) < misfit(best) ? shape : best))
}

/** The picture's size with its area brought within the bounds and its sides rounded up to a multiple of `step`. */
export function sizeWithin({ width, height }: Size, leastPixels: number, mostPixels: number, step: number): Size {
  const scale = Math.sqrt(Math.min(mostPixels, Math.max(leastPixels, width * height)) / (width * height))
  return { width: Math.ceil((width * scale) / step) * step, height: Math.ceil((height * scale) / step) * step }
}

/** At most `room` pictures: one of each item, then the faces, then the items' other pictures. */
export function attachmentsOf(
  { items, faces }: Pick<EditRequest, 'items' | 'faces'>,
  room: number,
): Promise<Attachment[]> {
  const products = items.map(({ item, images }) =>
    images.map((image) => ({ label: `the ${item.category} "${item.name}"`, image })),
  )
  const pictures = [
    ...products.flatMap((all) => all.slice(0, 1)),
    ...faces.map((image) => ({ label: "the person's face, for reference only", image })),
    ...products.flatMap((all) => all.slice(1)),
  ]
  return Promise.all(
    pictures.slice(0, room).map(async ({ label, image }) => ({
      label,
      png: await encodePng(opaque(warp(image, wholeFrame(image), fitted(image, ATTACHMENT_SIDE)), 255)),
    })),
  )
}
