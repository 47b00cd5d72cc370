import { type ImgHTMLAttributes, type ReactNode, useEffect, useState } from 'react'

interface PictureProps extends Omit<ImgHTMLAttributes<HTMLImageElement>, 'src'> {
  /** A PNG or JPEG from the host. The page has no other way to a file. */
  bytes: Uint8Array
  alt: string
}

export function Picture({ bytes, alt, ...props }: PictureProps): ReactNode {
  const [url, setUrl] = useState<string>()
  useEffect(() => {
    const made = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>]))
    setUrl(made)
    return () => URL.revokeObjectURL(made)
  }, [bytes])
  return url && <img {...props} src={url} alt={alt} draggable={false} />
}
