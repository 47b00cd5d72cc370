import { Download, FolderOpen, Plus, ShieldCheck, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { CATEGORIES, CATEGORY_FACTS, displaces } from '../../shared/wardrobe/categories'
import type { CheckReport, PhotoCheckRequest } from '../../shared/wardrobe/check'
import { useAction } from '../api/use-action'
import { Button, IconButton } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { Select } from '../ui/fields'
import { fileName } from '../ui/format'
import { Picture } from '../ui/picture'
import { Busy, Notice } from '../ui/states'
import { pickPicture } from './adding'
import { exportTo } from './look-actions'
import { Details, RefusalNotice } from './refusal'
import { wardrobeClient } from './store'
import './check-dialog.css'

const CATEGORY_OPTIONS = CATEGORIES.map((id) => ({ id, label: CATEGORY_FACTS[id].label }))

export const showCheckDialog = (): void => showDialog((close) => <CheckDialog onClose={close} />)

function CheckDialog({ onClose }: { onClose(): void }): ReactNode {
  const [request, setRequest] = useState<PhotoCheckRequest>({
    photo: '',
    items: [{ category: 'top', path: '' }],
    result: '',
  })
  const [answer, setAnswer] = useState<{ request: PhotoCheckRequest; report: CheckReport }>()
  const checking = useAction(async () => setAnswer({ request, report: await wardrobeClient.checkResult(request) }))
  const { photo, items, result } = request
  const set = (changes: Partial<PhotoCheckRequest>): void => setRequest({ ...request, ...changes })
  const free = CATEGORIES.find((one) =>
    items.every(({ category }) => !displaces(one, category) && !displaces(category, one)),
  )
  // A verdict is shown only beside the pictures that it is about.
  const report = answer?.request === request ? answer.report : undefined
  return (
    <Dialog title="Check a try-on" width={820} onClose={onClose}>
      <div className="check">
        <div className="stack">
          <p className="muted">
            Verifies a picture that any editor made. Your pictures stay on this computer. The first check downloads two
            models, 460 MB in all.
          </p>
          <strong>The person, before the edit</strong>
          <PictureButton what="the photo" path={photo} onChange={(path) => set({ photo: path })} />
          <strong>What was put on</strong>
          {items.map((item, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
            <div className="row" key={index}>
              <Select
                aria-label="Category"
                options={CATEGORY_OPTIONS}
                value={item.category}
                onChange={(category) => set({ items: items.with(index, { ...item, category }) })}
              />
              <PictureButton
                what="the item"
                path={item.path}
                onChange={(path) => set({ items: items.with(index, { ...item, path }) })}
              />
              {index > 0 ? (
                <IconButton
                  icon={X}
                  label="Remove this item"
                  onPress={() => set({ items: items.toSpliced(index, 1) })}
                />
              ) : (
                <IconButton
                  icon={Plus}
                  label="Add another item"
                  isDisabled={!free}
                  onPress={() => free && set({ items: [...items, { category: free, path: '' }] })}
                />
              )}
            </div>
          ))}
          <strong>The editor's result</strong>
          <PictureButton what="the result" path={result} onChange={(path) => set({ result: path })} />
          <span className="grow" />
          <div className="row">
            <Button
              variant="primary"
              icon={ShieldCheck}
              isDisabled={!photo || !result || items.some(({ path }) => !path)}
              isPending={checking.isPending}
              onPress={() => checking.start()}
            >
              Check
            </Button>
            {report?.render_allowed && (
              <Button icon={Download} onPress={() => exportTo((folder) => wardrobeClient.saveChecked({ folder }))}>
                Export…
              </Button>
            )}
          </div>
        </div>
        <div className="check-verdict stack" role="status">
          {checking.isPending && <Busy label="Checking…" />}
          {checking.problem && <RefusalNotice problem={checking.problem} />}
          {!checking.isPending && !checking.problem && <Verdict report={report} />}
        </div>
      </div>
    </Dialog>
  )
}

function PictureButton({
  what,
  path,
  onChange,
}: {
  what: string
  path: string
  onChange(path: string): void
}): ReactNode {
  return (
    <Button
      className="check-file"
      icon={FolderOpen}
      onPress={async () => onChange((await pickPicture(`Choose ${what}`)) ?? path)}
    >
      <span className="ellipsis">{path ? fileName(path) : `Choose ${what}…`}</span>
    </Button>
  )
}

function Verdict({ report }: { report?: CheckReport }): ReactNode {
  if (!report) return <p className="check-hint muted">An allowed picture shows here.</p>
  const { png, violations, checked } = report
  return (
    <>
      <Notice tone={png ? 'good' : 'warn'} title={png ? 'Allowed' : 'Withheld'}>
        {png && <p>The clothes are the editor's. The face and the scene are the photo's own.</p>}
        {violations.map(({ evidence }) => (
          <p key={evidence}>{evidence}</p>
        ))}
        <Details
          lines={[
            ...violations.map((one) => `${one.failure_class}, ${one.rule_id}`),
            `Checked: ${checked.join('; ')}.`,
          ]}
        />
      </Notice>
      {png && <Picture bytes={png} alt="The allowed picture" />}
    </>
  )
}
