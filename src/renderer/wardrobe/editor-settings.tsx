import { type ReactNode, useState } from 'react'
import type { EditorStatus } from '../../shared/api/wardrobe'
import { DEFAULT_TIMEOUT_SECONDS, whatIsSent } from '../../shared/wardrobe/consent'
import {
  PROVIDER_IDS,
  PROVIDERS,
  type ProviderId,
  type ProviderSettings,
  providerSchema,
} from '../../shared/wardrobe/providers'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import { shellClient } from '../state/workspace'
import { Button, Segmented } from '../ui/button'
import { Checkbox, NumberField, TextField } from '../ui/fields'
import { fileName } from '../ui/format'
import { Badge, Busy, ProblemNotice } from '../ui/states'
import { useWardrobe, wardrobeClient } from './store'
import './wardrobe.css'

const CHOICES = [
  { id: 'none', label: 'None' } as const,
  ...PROVIDER_IDS.map((id) => ({ id, label: PROVIDERS[id].label })),
]

export default function EditorSettings(): ReactNode {
  const { value, problem } = useLoaded(() => wardrobeClient.editor(), 'editor')
  if (problem) return <ProblemNotice problem={problem} />
  return value ? <EditorForm first={value} /> : <Busy />
}

function keyHelp(status: EditorStatus, provider: ProviderSettings): string {
  const isSame = status.provider?.id === provider.id && status.provider.baseUrl === provider.baseUrl
  if (isSame && status.key === 'saved')
    return status.keysPersist ? 'A key is saved, encrypted by the system.' : 'A key is kept until the app closes.'
  if (isSame && status.key) return `The key in ${PROVIDERS[provider.id].keyVariable} is used.`
  return status.keysPersist
    ? 'It is saved encrypted, and never shown again.'
    : 'This system has no key store, so it is kept until the app closes.'
}

function EditorForm({ first }: { first: EditorStatus }): ReactNode {
  const [status, setStatus] = useState(first)
  const [provider, setProvider] = useState(first.provider)
  const [agreed, setAgreed] = useState(first.agreed)
  const [key, setKey] = useState('')
  const saving = useAction(async () => {
    const editorStatus = await wardrobeClient.setEditor({ provider, agreed, key: key || undefined })
    useWardrobe.setState({ editorStatus, refusal: undefined, ...(!provider && { editor: undefined }) })
    setStatus(editorStatus)
    setProvider(editorStatus.provider)
    setKey('')
  })
  function choose(id: ProviderId | 'none'): void {
    const isSaved = id === status.provider?.id
    const fresh =
      id === 'none'
        ? undefined
        : { id, model: PROVIDERS[id].model, baseUrl: PROVIDERS[id].baseUrl, timeoutSeconds: DEFAULT_TIMEOUT_SECONDS }
    setProvider(isSaved ? status.provider : fresh)
    setAgreed(isSaved && status.agreed)
    setKey('')
  }
  const set = (changes: Partial<ProviderSettings>): void => setProvider(provider && { ...provider, ...changes })
  const pickWorkflow = async (): Promise<void> =>
    set({
      workflowPath: await shellClient.pick({
        kind: 'file',
        title: 'Choose a workflow in API format',
        extensions: ['json'],
      }),
    })
  const fault = provider && providerSchema.safeParse(provider).error?.issues[0]
  const isChanged = provider !== status.provider || agreed !== status.agreed || key !== ''
  return (
    <div className="stack editor-form">
      <p className="muted">Photo profiles need an editor. Characters are dressed offline without one.</p>
      <div className="row">
        <Segmented label="Provider" options={CHOICES} value={provider?.id ?? 'none'} onChange={choose} />
      </div>
      {provider && (
        <>
          <div className="row">
            <TextField
              className="grow"
              label="Address"
              value={provider.baseUrl}
              error={fault?.path[0] === 'baseUrl' ? fault.message : undefined}
              onChange={(baseUrl) => {
                set({ baseUrl })
                setAgreed(false)
              }}
            />
            <TextField
              className="grow"
              label={provider.id === 'comfyui' ? 'Checkpoint' : 'Model'}
              value={provider.model}
              onChange={(model) => set({ model })}
            />
            <NumberField
              className="time-limit"
              label="Time limit"
              unit="s"
              min={1}
              max={3600}
              value={provider.timeoutSeconds}
              onChange={(timeoutSeconds = DEFAULT_TIMEOUT_SECONDS) => set({ timeoutSeconds })}
            />
          </div>
          {PROVIDERS[provider.id].keyVariable ? (
            <TextField
              label="API key"
              type="password"
              autoComplete="off"
              value={key}
              onChange={setKey}
              description={keyHelp(status, provider)}
            />
          ) : (
            <div className="row">
              <Button onPress={pickWorkflow}>Choose a workflow…</Button>
              <span className="muted ellipsis">
                {provider.workflowPath ? fileName(provider.workflowPath) : 'The built-in workflow is used.'}
              </span>
            </div>
          )}
          <p>{whatIsSent(provider)}</p>
          <Checkbox isSelected={agreed} onChange={setAgreed}>
            I agree, and so do the people in my photos
          </Checkbox>
        </>
      )}
      {saving.problem && <ProblemNotice problem={saving.problem} />}
      <div className="row">
        <Button
          variant="primary"
          isDisabled={!isChanged || Boolean(fault)}
          isPending={saving.isPending}
          onPress={() => saving.start()}
        >
          Save
        </Button>
        {!isChanged && provider && (
          <Badge tone={agreed ? 'good' : 'warn'}>{agreed ? 'Saved' : 'Nothing is sent until you agree'}</Badge>
        )}
      </div>
    </div>
  )
}
