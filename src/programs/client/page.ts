// The parts of DSH's page that we touch, written structurally, and the one way to put a view in it.
import { Component, type ComponentProps, type ComponentType, createElement, type ReactNode } from 'react'
import { type Language, languageOf } from '../../wire/language.ts'

export interface Connection {
  rpc: {
    call(
      channel: string,
      endpoint: string,
      payload: unknown,
      signal?: AbortSignal,
    ): Promise<{ ok: true; value: unknown } | { ok: false; error: { code: string; message: string } }>
  }
}

type Translate = (key: 'language') => string

export interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

/** A Cordis context in the browser. Whatever is registered on it is removed when the plugin unloads. */
export interface Page {
  connection: Connection
  get(service: string): unknown
  effect(setup: () => () => unknown): unknown
  /** Heard only by the tab in which the command was typed. */
  on(
    event: 'command/executed',
    listener: (sessionId: string, name: string, result: CommandResult) => void,
  ): () => unknown
  locale: {
    register(namespace: string, texts: Record<Language, { language: Language }>): () => void
    bind(namespace: string): Translate
  }
  slots: {
    inject(slot: string, register: () => unknown): unknown
    register(entry: object, component: unknown): () => void
  }
}

export interface ViewProps<Words> {
  sessionId: string
  t: Words
}

/** One part of ours in the page: its texts, its style, and the views that use them. */
export interface Part<Words> {
  /** Also its namespace in DSH's translations. */
  id: string
  words: Record<Language, Words>
  css: string
}

export interface View<Words, Props> {
  slot:
    | 'conversation.input.dock'
    | 'conversation.view'
    | 'settings.section'
    | 'shell.overlay'
    | 'sidebar.footer.action'
    | 'sidebar.session.row.leading'
  order: number
  /** The name of a tab or a section. */
  label?(t: Words): string
  component: ComponentType<Props & { t: Words }>
}

/** Returns the way to add each of its views. A slot that this DSH lacks stays empty. */
export function addPart<Words>(
  page: Page,
  { id, words, css }: Part<Words>,
): <Props extends object>(view: View<Words, Props>) => void {
  // DSH's own tables cannot hold functions, so it is asked only for the language. It draws a view again when that changes.
  page.effect(() => page.locale.register(id, { en: { language: 'en' }, zh: { language: 'zh' } }))
  page.effect(() => {
    const style = Object.assign(document.createElement('style'), { id: `${id}-style`, textContent: css })
    document.head.append(style)
    return () => style.remove()
  })
  return ({ slot, order, label, component }) => {
    const entry = {
      name: slot,
      id,
      order,
      locale: id,
      ...(label && { label: () => label(words[shownLanguage(page, id)]) }),
    }
    const render = (props: { sessionId?: string; t: Translate }): ReactNode => {
      if (slot.startsWith('conversation.') && !props.sessionId) return null
      const worded = { ...props, t: words[languageOf(props.t('language'))] } as ComponentProps<typeof component>
      // The key mounts a view afresh for each conversation.
      return createElement(Boundary, { key: props.sessionId }, createElement(component, worded))
    }
    const register = contained(id, () => page.slots.register(entry, render))
    page.slots.inject(slot, register)
  }
}

export function shownLanguage(page: Page, partId: string): Language {
  return languageOf(page.locale.bind(partId)('language'))
}

/** A part with one view, in a conversation. */
export function addView<Words>(page: Page, view: Part<Words> & View<NoInfer<Words>, { sessionId: string }>): void {
  addPart(page, view)(view)
}

/** Later hosts moved this from `sessions` to `uiWorkspace`. */
export function openConversation(page: Page, sessionId: string): void {
  const workspace = page.get('uiWorkspace') as { openSession?(id: string): unknown } | undefined
  if (workspace?.openSession) workspace.openSession(sessionId)
  else (page.get('sessions') as { open(id: string): unknown }).open(sessionId)
}

/** A throw while plugins load would replace DSH's whole page with an error. */
export function contained<T>(what: string, action: () => T): () => T | undefined {
  return () => {
    try {
      return action()
    } catch (error) {
      console.error(`[loopx] ${what} is off. Reload the page; if it stays off, report this error.`, error)
      return undefined
    }
  }
}

/** A view that throws disappears alone, and the conversation stays open. React prints the error. */
class Boundary extends Component<{ children?: ReactNode }, { broken: boolean }> {
  override state = { broken: false }

  static getDerivedStateFromError(): { broken: boolean } {
    return { broken: true }
  }

  override render(): ReactNode {
    return this.state.broken ? null : this.props.children
  }
}
