import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { TOOL_PATHS, type ToolPathId } from '../../shared/settings'
import { settingsClient, useSettings } from '../state/settings'
import { Button, IconButton } from '../ui/button'
import { NumberField } from '../ui/fields'

export const TOOLS: Record<ToolPathId, { name: string; use: string }> = {
  blender: { name: 'Blender', use: 'Bakes textures, and reads FBX and .blend files.' },
  game: { name: 'Game repo', use: 'The Godot project that garments are exported to, and its clip packs.' },
  godot: { name: 'Godot', use: 'Imports the exported GLBs into the game.' },
  gitBash: { name: 'Git Bash', use: "Runs the game's import and motion scripts." },
  python: { name: 'Python', use: "Runs a studio's own gates and tools." },
}

export function ToolSettings(): ReactNode {
  const { tools, mdBridgePort } = useSettings()
  return (
    <>
      {TOOL_PATHS.map((tool) => (
        <div key={tool} className="field">
          <div className="row">
            <span className="field-label">{TOOLS[tool].name}</span>
            <span className="field-help ellipsis">{TOOLS[tool].use}</span>
          </div>
          <div className="row">
            <div className="input">
              <span className={`ellipsis ${tools[tool] ? 'selectable' : 'muted'}`}>{tools[tool] ?? 'Automatic'}</span>
            </div>
            {tools[tool] && (
              <IconButton
                icon={X}
                label={`Find ${TOOLS[tool].name} automatically`}
                onPress={() => settingsClient.clearTool({ tool })}
              />
            )}
            <Button aria-label={`Choose ${TOOLS[tool].name}`} onPress={() => settingsClient.chooseTool({ tool })}>
              Choose…
            </Button>
          </div>
        </div>
      ))}
      <NumberField
        label="Marvelous Designer bridge port"
        placeholder="Automatic"
        minValue={1}
        maxValue={65_535}
        step={1}
        value={mdBridgePort ?? Number.NaN}
        onChange={(port) => settingsClient.update({ mdBridgePort: port || undefined })}
      />
    </>
  )
}
