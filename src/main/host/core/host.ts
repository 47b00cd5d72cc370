import { EventEmitter } from 'node:events'
import type * as z from 'zod'
import { settingsStore } from '../../../engine/project/settings/settings'
import type { ApiEvent, Area, Method, ResultOf } from '../../../shared/api/define'
import { type PickRequest, shellApi } from '../../../shared/api/shell'
import { InputError } from '../../../shared/errors'
import { type Settings, settingsSchema } from '../../../shared/settings'
import { Access } from './access'
import type { Platform } from './platform'
import { Secrets } from './secrets'

interface HostEvents {
  /** The window is usable. Slow start-up work, such as looking for tools, begins here. */
  ready: []
  workspace: [folder: string | undefined]
  settings: [settings: Settings]
  /** Watched files that were added, fully written or removed. */
  files: [paths: string[]]
  /** An event on its way to the renderer. */
  send: [event: ApiEvent]
}

/** What every area's handlers share. It knows nothing of Electron, so it serves `garment ui` too. */
export class Host extends EventEmitter<HostEvents> {
  readonly access = new Access(() => this.openFolder)
  readonly secrets: Secrets
  /** Answers the in-page file dialog that is showing, if one is. */
  answerPick: ((path: string | undefined) => void) | undefined
  private folder: string | undefined
  private readonly cleanUps: (() => unknown)[] = []

  constructor(readonly platform: Platform) {
    super()
    this.setMaxListeners(0)
    this.secrets = new Secrets(platform)
  }

  get openFolder(): string | undefined {
    return this.folder
  }

  /** The open workspace, for a handler that cannot work without one. */
  get workspace(): string {
    if (!this.folder) throw new InputError({ message: 'No workspace is open.', fix: 'Open one first.' })
    return this.folder
  }

  setWorkspace(folder: string | undefined): void {
    this.folder = folder
    this.emit('workspace', folder)
  }

  /**
   * Reads the settings. If the file cannot be read it returns the defaults, and the window reports that once, at its
   * start.
   */
  settings(): Promise<Settings> {
    return settingsStore.read().catch(() => settingsSchema.parse({}))
  }

  async updateSettings(change: (settings: Settings) => Settings): Promise<void> {
    this.emit('settings', await settingsStore.update(change))
  }

  /** Sends one of an area's events to the renderer. */
  send<Events, Name extends keyof Events & string>(
    area: Area<Record<string, Method>, Events>,
    name: Name,
    payload: Events[Name],
  ): void {
    this.emit('send', { area: area.name, name, payload })
  }

  /** Asks the user for a path, and from then on lets the renderer name it. */
  async pickPath(request: PickRequest): Promise<string | undefined> {
    // With no start folder, Electron's dialog opens in Downloads.
    const startAt = request.startAt ?? this.openFolder ?? this.platform.documentsFolder
    const path = await (this.platform.pickPath?.({ ...request, startAt }) ?? this.pickInPage(request))
    if (path) this.access.grant(path)
    return path
  }

  /** Registers work for when the app closes, such as stopping a worker. */
  onClose(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp)
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.cleanUps.splice(0).map(async (cleanUp) => cleanUp()))
  }

  private pickInPage(request: PickRequest): Promise<string | undefined> {
    this.answerPick?.(undefined)
    return new Promise((resolve) => {
      this.answerPick = resolve
      this.send(shellApi, 'pickRequested', request)
    })
  }
}

type Handlers<Methods extends Record<string, Method>> = {
  [Name in keyof Methods]: (
    input: z.output<Methods[Name]['input']>,
  ) => ResultOf<Methods[Name]> | Promise<ResultOf<Methods[Name]>>
}

export interface ServedArea {
  area: Area
  start(host: Host): Record<string, (input: never) => unknown>
}

/**
 * The default export of each file directly under `host/`. `start` runs once, before the window opens,
 * so it stays quick: handlers import heavy modules when they are first called.
 */
export function serve<Methods extends Record<string, Method>>(
  area: Area<Methods>,
  start: (host: Host) => Handlers<Methods>,
): ServedArea {
  return { area, start }
}

/** Makes a service that several areas share: one for each host, created when it is first asked for. */
export function perHost<Service>(create: (host: Host) => Service): (host: Host) => Service {
  const services = new WeakMap<Host, Service>()
  return (host) => {
    if (!services.has(host)) services.set(host, create(host))
    return services.get(host) as Service
  }
}
