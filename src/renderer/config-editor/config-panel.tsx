import type { ReactNode } from 'react'
import { useConfigEditor } from './store'

export function ConfigPanel(): ReactNode {
  return <pre className="scroll padded mono">{useConfigEditor((state) => state.text)}</pre>
}
