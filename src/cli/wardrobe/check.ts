import { resolve } from 'node:path'
import { type Command, InvalidArgumentError } from 'commander'
import { EXIT } from '../../shared/events'
import type { PhotoCheckRequest } from '../../shared/wardrobe/check'
import { describeViolation } from '../../shared/wardrobe/guidance'
import { act, category, print } from './common'

interface CheckOptions {
  photo: string
  item: PhotoCheckRequest['items']
  result: string
  out: string
  json?: boolean
}

export function registerCheck(wardrobe: Command): void {
  wardrobe
    .command('check')
    .description('verify a try-on that was made in any editor; exits 0 if it is allowed and 2 if it is withheld')
    .requiredOption('--photo <picture>', 'the person before the edit')
    .requiredOption('--item <category=picture...>', 'each item that was put on, such as top=shirt.jpg', itemOption)
    .requiredOption('--result <picture>', "the editor's result")
    .requiredOption('--out <dir>', 'where an allowed picture is written')
    .option('--json', 'print the verdict as JSON')
    .action(check)
}

function itemOption(text: string, earlier: PhotoCheckRequest['items'] = []): PhotoCheckRequest['items'] {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(text) ?? []
  if (!path) throw new InvalidArgumentError('Give a category and a picture, such as top=shirt.jpg.')
  return [...earlier, { category: category(name), path: resolve(path) }]
}

async function check(options: CheckOptions): Promise<void> {
  const result = resolve(options.result)
  const { png, ...report } = await act(options, 'checkResult', {
    photo: resolve(options.photo),
    items: options.item,
    result,
  })
  const path = png ? await act(options, 'saveChecked', { result, png, folder: resolve(options.out) }) : null
  print(
    options,
    { ...report, path },
    path
      ? [`Allowed: ${path}`, `Checked: ${report.checked.join('; ')}.`]
      : ['Withheld, and nothing was written.', ...report.violations.map((one) => `  ${describeViolation(one)}`)],
  )
  if (!path) process.exitCode = EXIT.gateFailed
}
