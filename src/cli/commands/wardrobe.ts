import type { Command } from 'commander'
import { registerCheck } from '../wardrobe/check'
import { registerEditor } from '../wardrobe/editor'
import { registerItems } from '../wardrobe/items'
import { registerLooks } from '../wardrobe/looks'
import { registerProfiles } from '../wardrobe/profiles'

export function register(program: Command): void {
  const wardrobe = program
    .command('wardrobe')
    .description('try outfits on a character or a photo, and keep only verified images')
  for (const registerGroup of [registerProfiles, registerItems, registerLooks, registerCheck, registerEditor])
    registerGroup(wardrobe)
}
