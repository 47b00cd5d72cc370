import { expect, it } from 'vitest'
import { isOnOtherHost } from '../../../../src/engine/io/files/network-path'

const KNOWN = [String.raw`C:\art\skirt.obj`, String.raw`\\Studio\art\skirt.obj`]

it.each([
  String.raw`\\host\share\a.png`,
  '//host/share/a.png',
  String.raw`/\host\share`,
  String.raw`\\\host\share`,
  String.raw`\\host@SSL\dav\a.png`,
  String.raw`\\studio.host\art`,
  String.raw`\\?\UNC\host\share`,
  String.raw`\\.\unc\host\share`,
  String.raw`\??\UNC\host\share`,
  String.raw`\\.\C:\..\UNC\host\share`,
  String.raw`\\.\UNC\studio\..\host\share`,
  String.raw`\\?\GLOBALROOT\Device\Mup\host\share`,
  String.raw`\\.\pipe\name`,
])('knows %s for another computer by its spelling', (path) => {
  expect(isOnOtherHost(path, KNOWN)).toBe(true)
})

it.each([
  String.raw`D:\textures\a.png`,
  String.raw`\textures\a.png`,
  '../a.png',
  String.raw`\\?\C:\long\a.png`,
  '//STUDIO/library/a.png',
  String.raw`\\?\UNC\studio\art\a.png`,
])('lets %s be looked up', (path) => {
  expect(isOnOtherHost(path, KNOWN)).toBe(false)
})
