// A scripted reviewer. Like a real one, it knows only the person's words and the diff.
import type { ModelRequest } from './protocols.ts'

export const asksForReview = ({ tools, system }: ModelRequest): boolean =>
  tools.length === 0 && system.startsWith('You review a coding agent')

export function sectionsOf({ messages }: ModelRequest, name: 'person' | 'diff' | 'dropped-todos'): string[] {
  const section = new RegExp(`<(${name}-\\w+)>\\n([\\s\\S]*?)\\n</\\1>`, 'g')
  return Array.from(
    messages
      .map(({ text }) => text)
      .join('\n')
      .matchAll(section),
    ([, , text = '']) => text,
  )
}

export const reviewReply = (asked: object[], withdrawn: object[] = []): { text: string } => ({
  text: JSON.stringify({ asked, withdrawn }),
})

export function approves(request: ModelRequest): { text: string } {
  return reviewReply(sectionsOf(request, 'person').map((quote) => ({ quote, status: 'met' })))
}
