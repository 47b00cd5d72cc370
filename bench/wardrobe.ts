/** Measures the wardrobe through its worker, as the app uses it. */
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { Store } from '../src/wardrobe/store/store'
import { EngineWorker } from '../src/worker/engine-worker'
import { wardrobeOn } from '../src/worker/wardrobe-client'
import { BODY, median, ms, type Row, timeCli } from './harness'

const LISTED_ITEMS = 2000
const ROUNDS = 5

export async function benchWardrobe(workspace: string): Promise<Row[]> {
  const folder = join(workspace, 'wardrobe')
  const worker = new EngineWorker()
  const wardrobe = wardrobeOn(worker, { folder })
  try {
    await wardrobe.createCharacterProfile({ name: 'Bench', bodyPath: join(workspace, BODY) })
    for (const [name, category] of [
      ['skirt', 'bottom'],
      ['tshirt', 'top'],
    ] as const) {
      timeCli(workspace, ['run', `configs/${name}.json`, '--no-gate-stop'])
      const exported = join(workspace, 'work', name, 'export')
      await wardrobe.addItem({ path: join(exported, readdirSync(exported)[0]), category, approve: true })
    }
    const views = await timed(async () => {
      const look = await wardrobe.tryOn({})
      if (look.views.filter(({ outfit }) => outfit.current_revision_id).length !== 3)
        throw new Error('A view was withheld.')
    })
    fillWardrobe(folder)
    const listing = await timed(() => wardrobe.profileContents({}))
    return [
      { work: 'Wardrobe: three verified character views', measured: views, target: '1000 ms' },
      { work: 'Wardrobe: 2,000 items listed', measured: listing, target: '200 ms' },
    ]
  } finally {
    await worker.close()
  }
}

async function timed(work: () => Promise<unknown>): Promise<string> {
  const [wall, cpu]: number[][] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    const [started, usage] = [performance.now(), process.cpuUsage()]
    await work()
    const { user, system } = process.cpuUsage(usage)
    wall.push(performance.now() - started)
    cpu.push((user + system) / 1000)
  }
  return `${ms(median(wall))} (${ms(median(cpu))} of CPU)`
}

function fillWardrobe(folder: string): void {
  const store = new Store(folder)
  const items = store.all('wardrobe_items', store.profile())
  store.transaction(() => {
    for (let copy = items.length; copy < LISTED_ITEMS; copy++)
      store.put('wardrobe_items', { ...items[0], item_id: `item_${copy}` })
  })
  store.close()
}
