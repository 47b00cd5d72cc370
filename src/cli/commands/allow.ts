import type { Command } from 'commander'
import { InputError } from '../../shared/errors'

export function register(program: Command): void {
  program
    .command('allow')
    .description('let meshes and configs use the files of a folder outside their project, or list such folders')
    .argument('[folder]', 'a texture folder, or one on another computer')
    .option('--remove', 'take the permission back')
    .action(async (folder: string | undefined, { remove = false }: { remove?: boolean }) => {
      const [{ setReadable }, { trustedFolders }, { isFolder }] = await Promise.all([
        import('../../engine/io/trust/reach'),
        import('../../engine/io/trust/trusted-folders'),
        import('../../engine/project/config/workspace'),
      ])
      if (folder === undefined) {
        if (remove) throw new InputError({ message: '--remove needs a folder.', fix: '`garment allow` lists them.' })
        return console.log(trustedFolders.readNow().readable.join('\n') || 'No folder is allowed.')
      }
      if (!remove && !isFolder(folder))
        throw new InputError({ file: folder, message: 'There is no such folder.', fix: 'Check the path.' })
      console.log(`${remove ? 'No longer allowed' : 'Allowed'}: ${await setReadable(folder, !remove)}`)
    })
}
