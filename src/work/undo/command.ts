import type { Goals } from '../../goal/service.ts'
import type { Command } from '../../platform/host/commands.ts'
import { personLanguage } from '../../platform/system/language.ts'
import { Failure } from '../../wire/failure.ts'
import type { UndoTarget } from '../../wire/undo/wire.ts'
import { UNDO_WORDS } from '../../wire/undo/words.ts'
import type { Undo } from './service.ts'

export function undoCommand(goals: Goals, undo: Undo): Command {
  return {
    name: 'loopx-undo',
    description: "Show what undoing the goal's changes to your files would do, then confirm it",
    hint: 'nothing, a turn number, confirm or redo',
    async run({ agent, input }) {
      const words = UNDO_WORDS[personLanguage()]
      const request = parseUndoRequest(input)
      if (!request) throw new Failure('usage', ...words.refusals.usage)
      const { keeper } = await goals.reach(agent.id)
      const { renderPreview, renderResult } = await import('./render.ts')
      if (request === 'confirm') return renderResult(await undo.confirm(keeper, undo.lastToken(keeper)), words)
      return renderPreview(await undo.preview(keeper, request), words)
    },
  }
}

export function parseUndoRequest(input: string): UndoTarget | 'confirm' | undefined {
  const typed = input
    .normalize('NFKC')
    .toLowerCase()
    .replace(/["'`“”‘’「」\u200b]/g, '')
    .trim()
    .replace(/[.。]$/, '')
  if (typed === 'confirm' || typed === '确认') return 'confirm'
  if (typed === 'redo' || typed === '重做') return { to: 'redo' }
  const match = /^(?:(?:turn|第|#)?\s*(\d{1,9})\s*轮?)?\s*(all|全部)?$/.exec(typed)
  if (!match) return undefined
  const [, turn, word] = match
  const all = word !== undefined
  return turn ? { to: 'turn', turn: Number(turn), all } : { to: 'start', all }
}
