import { randomBytes } from 'node:crypto'
import { chmodSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'libsql'
import { hashBytes } from '../../engine/io/files/hash'
import { refuseNewer } from '../../engine/io/files/stored'
import { InputError } from '../../shared/errors'
import type { Owned, Profile, StorageRef } from '../../shared/wardrobe/records'
import { cannotOpen, databaseError } from './database-error'
import { ID_FIELDS, MIGRATIONS, type Tables } from './schema'

export const DATABASE_FILE = 'wardrobe.db'

export const newId = (kind: string): string => `${kind}_${randomBytes(6).toString('hex')}`
export const now = (): string => new Date().toISOString()
export const ownerOf = ({ user_id, profile_id }: Owned): Owned => ({ user_id, profile_id })

/**
 * One user's view of a wardrobe database. Images are rows too, so a record and its image are written, and deleted,
 * in one transaction, and no path leads to a picture.
 */
export class Store {
  private readonly database: Database.Database
  private readonly path: string
  /** libSQL cannot finalise a statement, and each one holds the file open, so each text is prepared once. */
  private readonly statements = new Map<string, Database.Statement>()
  private isWriting = false

  constructor(
    folder: string,
    readonly userId = 'local',
    patienceMs = 20_000,
  ) {
    const file = join(folder, DATABASE_FILE)
    this.path = file
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      this.database = new Database(file)
      this.database.exec(`PRAGMA busy_timeout = ${patienceMs}; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON`)
      this.migrate()
    } catch (error) {
      throw databaseError(error, file) ?? cannotOpen(error, file)
    }
  }

  /** Brings the database up to this program's version, and refuses a newer one untouched. */
  migrate(): void {
    const version = (): number => this.column<number>('PRAGMA user_version')[0]
    const found = version()
    refuseNewer(this.path, found, MIGRATIONS.length)
    if (found === MIGRATIONS.length) return
    if (found === 0) {
      // The folder may be one that was there already, and open to others.
      chmodSync(this.path, 0o600)
      this.database.exec('PRAGMA auto_vacuum = FULL')
    }
    // The version is read again under the lock, since another thread may have migrated meanwhile.
    this.transaction(() =>
      this.database.exec(`${MIGRATIONS.slice(version()).join('')} PRAGMA user_version = ${MIGRATIONS.length}`),
    )
  }

  close(): void {
    this.statements.clear()
    this.database.close()
  }

  /** All of `write` reaches the disk, or none of it. It must not await. */
  transaction<Result>(write: () => Result): Result {
    if (this.isWriting) return write()
    this.explained(() => this.database.exec('BEGIN IMMEDIATE'))
    this.isWriting = true
    try {
      const result = write()
      this.database.exec('COMMIT')
      return result
    } catch (error) {
      if (this.database.inTransaction) this.database.exec('ROLLBACK')
      throw databaseError(error, this.path) ?? error
    } finally {
      this.isWriting = false
    }
  }

  profiles(): Profile[] {
    return this.records('SELECT record FROM profiles WHERE user_id = ? ORDER BY rowid', this.userId)
  }

  /** By id or by name; with neither, the active one. */
  profile(wanted?: string): Profile {
    const profiles = this.profiles()
    const isNamed = (profile: Profile): boolean => sameName(profile.display_name, wanted ?? '')
    const found = profiles.find((one) => (wanted ? one.profile_id === wanted : one.active)) ?? profiles.find(isNamed)
    if (found) return found
    const names = profiles.map((profile) => profile.display_name).join(', ')
    throw new InputError({
      message: wanted ? `There is no profile ${wanted}.` : 'The wardrobe has no profile yet.',
      fix: names ? `Choose from ${names}.` : 'Create one first.',
    })
  }

  putProfile(profile: Profile): void {
    this.run(
      'INSERT INTO profiles VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record',
      profile.profile_id,
      this.userId,
      JSON.stringify(profile),
    )
  }

  /** Takes every record and image of the profile with it, and overwrites their bytes in the file. */
  deleteProfile({ profile_id }: Owned): void {
    this.run('DELETE FROM profiles WHERE id = ? AND user_id = ?', profile_id, this.userId)
  }

  put<Table extends keyof Tables>(table: Table, record: Tables[Table]): void {
    this.run(
      `INSERT INTO ${table} VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record`,
      record[ID_FIELDS[table]],
      record.profile_id,
      JSON.stringify(record),
    )
  }

  find<Table extends keyof Tables>(table: Table, { profile_id }: Owned, id: string): Tables[Table] | undefined {
    return this.records<Tables[Table]>(`SELECT record FROM ${table} WHERE id = ? AND profile_id = ?`, id, profile_id)[0]
  }

  /** The oldest first; with `where`, those whose field has that value. */
  all<Table extends keyof Tables>(
    table: Table,
    { profile_id }: Owned,
    where?: [field: keyof Tables[Table] & string, value: string],
  ): Tables[Table][] {
    const sql = `SELECT record FROM ${table} WHERE profile_id = ? ${where ? 'AND record ->> ? = ?' : ''} ORDER BY rowid`
    return this.records(sql, profile_id, ...(where ?? []))
  }

  remove(table: keyof Tables, { profile_id }: Owned, id: string): void {
    this.run(`DELETE FROM ${table} WHERE id = ? AND profile_id = ?`, id, profile_id)
  }

  putFile({ profile_id }: Owned, bytes: Uint8Array): StorageRef {
    const hash = hashBytes(bytes)
    const blob = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
    this.run('INSERT OR IGNORE INTO files VALUES (?, ?, ?)', profile_id, hash, blob)
    return hash
  }

  file({ profile_id }: Owned, ref: StorageRef): Uint8Array {
    const [bytes] = this.column<ArrayBuffer>(
      'SELECT bytes FROM files WHERE profile_id = ? AND hash = ?',
      profile_id,
      ref,
    )
    if (!bytes) throw new InputError({ message: 'The wardrobe no longer holds that picture.' })
    return new Uint8Array(bytes)
  }

  removeFile({ profile_id }: Owned, ref: StorageRef): void {
    this.run('DELETE FROM files WHERE profile_id = ? AND hash = ?', profile_id, ref)
  }

  /** Removes those of the files that none of the profile's records names. */
  removeUnusedFiles(owner: Owned, refs: StorageRef[]): void {
    const records = [
      'SELECT record FROM profiles WHERE id = ?1',
      ...Object.keys(ID_FIELDS).map((table) => `SELECT record FROM ${table} WHERE profile_id = ?1`),
    ].join(' UNION ALL ')
    for (const ref of new Set(refs)) {
      const users = this.column(`SELECT 1 FROM (${records}) WHERE instr(record, ?2) LIMIT 1`, owner.profile_id, ref)
      if (users.length === 0) this.removeFile(owner, ref)
    }
  }

  /** Marks remember what is to be done only once. */
  isMarked(name: string): boolean {
    return this.column('SELECT 1 FROM marks WHERE user_id = ? AND name = ?', this.userId, name).length > 0
  }

  mark(name: string): void {
    this.run('INSERT OR IGNORE INTO marks VALUES (?, ?)', this.userId, name)
  }

  private explained<Result>(work: () => Result): Result {
    try {
      return work()
    } catch (error) {
      throw databaseError(error, this.path) ?? error
    }
  }

  private prepared(sql: string): Database.Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }

  private run(sql: string, ...values: unknown[]): void {
    this.explained(() => this.prepared(sql).run(values))
  }

  private column<Value>(sql: string, ...values: unknown[]): Value[] {
    return (this.explained(() => this.prepared(sql).raw().all(values)) as [Value][]).map(([value]) => value)
  }

  private records<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.column<string>(sql, ...values).map((text) => JSON.parse(text))
  }
}

export const sameName = (a: string, b: string): boolean => a.localeCompare(b, 'en', { sensitivity: 'accent' }) === 0
