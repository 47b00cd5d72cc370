import { useEffect } from 'react'
import { editorClient } from '../state/unsaved'
import { useCurrentGarment } from '../state/workspace'
import { setInputFindings, useConfigEditor } from './store'

const SETTLE_MS = 200

/** Checks the draft against its body and source, and again when they or the keys that concern them change. */
export function useInputFindings(): void {
  const configPath = useConfigEditor((state) => state.configPath)
  const revision = useCurrentGarment()?.revision
  const keys = useConfigEditor(({ config }) => {
    if (!config) return undefined
    const { engine, source, body, character } = config
    const parts = Object.entries(config.parts).map(([name, { type, islands, groups, weights, exclude_bones }]) => {
      return { name, type, islands, groups, weights, exclude_bones }
    })
    return JSON.stringify({ revision, engine, source, body, character, parts })
  })
  useEffect(() => {
    if (!configPath || !keys) return
    let isWanted = true
    const timer = setTimeout(async () => {
      const { text } = useConfigEditor.getState()
      // A config that has just been renamed or removed has no findings.
      const findings = await editorClient.inputFindings({ configPath, text }).catch(() => [])
      if (isWanted) setInputFindings(findings)
    }, SETTLE_MS)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [configPath, keys])
}
