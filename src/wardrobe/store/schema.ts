import type {
  ImageReference,
  Outfit,
  OutfitRevision,
  RenderManifest,
  VerificationRun,
  WardrobeItem,
} from '../../shared/wardrobe/records'

/** The records that belong to a profile, by table. */
export interface Tables {
  image_references: ImageReference
  wardrobe_items: WardrobeItem
  outfits: Outfit
  outfit_revisions: OutfitRevision
  render_manifests: RenderManifest
  verification_runs: VerificationRun
}

export const ID_FIELDS: { [Table in keyof Tables]: keyof Tables[Table] } = {
  image_references: 'reference_id',
  wardrobe_items: 'item_id',
  outfits: 'outfit_id',
  outfit_revisions: 'revision_id',
  render_manifests: 'manifest_id',
  verification_runs: 'verification_run_id',
}

const OWNER = 'profile_id TEXT NOT NULL REFERENCES profiles (id) ON DELETE CASCADE'

const recordTable = (table: string): string => `
  CREATE TABLE ${table} (id TEXT PRIMARY KEY, ${OWNER}, record TEXT NOT NULL);
  CREATE INDEX ${table}_by_profile ON ${table} (profile_id);`

/** A row cannot be changed, and goes only with its profile. INSERT OR REPLACE fires neither of the first two triggers. */
function immutable(table: string): string {
  const refuse = `BEGIN SELECT RAISE(ABORT, '${table} are immutable'); END;`
  return `
  CREATE TRIGGER ${table}_no_update BEFORE UPDATE ON ${table} ${refuse}
  CREATE TRIGGER ${table}_no_delete BEFORE DELETE ON ${table}
    WHEN EXISTS (SELECT 1 FROM profiles WHERE id = OLD.profile_id) ${refuse}
  CREATE TRIGGER ${table}_no_replace BEFORE INSERT ON ${table}
    WHEN EXISTS (SELECT 1 FROM ${table} WHERE id = NEW.id OR rowid = NEW.rowid) ${refuse}`
}

const FIRST_SCHEMA = `
  CREATE TABLE profiles (id TEXT PRIMARY KEY, user_id TEXT NOT NULL, record TEXT NOT NULL);
  CREATE TABLE files (${OWNER}, hash TEXT NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (profile_id, hash));
  CREATE TABLE marks (user_id TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (user_id, name));
  ${Object.keys(ID_FIELDS).map(recordTable).join('')}
  ${['render_manifests', 'verification_runs', 'outfit_revisions'].map(immutable).join('')}

  CREATE TRIGGER only_verified_images BEFORE INSERT ON outfit_revisions
    WHEN (NEW.record ->> 'render_status' = 'render_allowed' OR NEW.record ->> 'image_ref' <> '') AND NOT EXISTS (
      SELECT 1 FROM verification_runs
      WHERE id = NEW.record ->> '$.verification_run_ids[#-1]'
        AND record ->> 'candidate_revision_id' = NEW.id AND record ->> 'verdict' = 'pass')
    BEGIN SELECT RAISE(ABORT, 'an image needs a verification run that passed'); END;`

/** For each immutable table, a query that finds the records which still rest on one of its rows. */
const DEPENDANTS = {
  outfit_revisions: "SELECT 1 FROM outfits WHERE id = OLD.record ->> 'outfit_id'",
  verification_runs: "SELECT 1 FROM outfit_revisions WHERE id = OLD.record ->> 'candidate_revision_id'",
  render_manifests: ['outfits', 'outfit_revisions']
    .map(
      (table) =>
        `SELECT 1 FROM ${table} WHERE profile_id = OLD.profile_id AND record ->> 'render_manifest_id' = OLD.id`,
    )
    .join(' UNION ALL '),
}

/** A look can be deleted whole: each immutable row may go once nothing rests on it. */
const DELETABLE_LOOKS = Object.entries(DEPENDANTS)
  .map(
    ([table, dependants]) => `
  DROP TRIGGER ${table}_no_delete;
  CREATE TRIGGER ${table}_no_delete BEFORE DELETE ON ${table}
    WHEN EXISTS (SELECT 1 FROM profiles WHERE id = OLD.profile_id) AND EXISTS (${dependants})
    BEGIN SELECT RAISE(ABORT, '${table} are immutable'); END;`,
  )
  .join('')

/** The SQL that takes a database from the version at its index to the next. A new database runs them all. */
export const MIGRATIONS = [FIRST_SCHEMA, DELETABLE_LOOKS]
