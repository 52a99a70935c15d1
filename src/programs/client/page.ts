// The parts of DSH's page that we touch, written structurally, and the one way to put a view in it.
import { type ComponentProps, type ComponentType, createElement, type ReactNode } from 'react'
import { Boundary } from './boundary.ts'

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

export type Translate<Key extends string> = (key: Key, values?: Record<string, string | number>) => string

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
    register(namespace: string, texts: Record<'en' | 'zh', Record<string, string>>): () => void
    bind(namespace: string): Translate<string>
  }
  slots: {
    inject(slot: string, register: () => unknown): unknown
    register(entry: object, component: unknown): () => void
  }
}

export interface ViewProps<Key extends string> {
  sessionId: string
  t: Translate<Key>
}

/** One part of ours in the page: its texts, its style, and the views that use them. */
export interface Part<Key extends string> {
  /** Also the namespace of its texts. */
  id: string
  texts: Record<'en' | 'zh', Record<Key, string>>
  css: string
}

export interface View<Key extends string, Props> {
  slot:
    | 'conversation.input.dock'
    | 'conversation.view'
    | 'settings.section'
    | 'shell.overlay'
    | 'sidebar.footer.action'
    | 'sidebar.session.row.leading'
  order: number
  /** The name of a tab or a section. */
  label?: Key
  component: ComponentType<Props & { t: Translate<Key> }>
}

/** Returns the way to add each of its views. A slot that this DSH lacks stays empty. */
export function addPart<Key extends string>(
  page: Page,
  { id, texts, css }: Part<Key>,
): <Props extends object>(view: View<Key, Props>) => void {
  page.effect(() => page.locale.register(id, texts))
  page.effect(() => {
    const style = Object.assign(document.createElement('style'), { id: `${id}-style`, textContent: css })
    document.head.append(style)
    return () => style.remove()
  })
  return ({ slot, order, label, component }) => {
    const entry = { name: slot, id, order, locale: id, ...(label && { label: () => page.locale.bind(id)(label) }) }
    const render = (props: ComponentProps<typeof component> & { sessionId?: string }): ReactNode => {
      if (slot.startsWith('conversation.') && !props.sessionId) return null
      // The key mounts a view afresh for each conversation.
      return createElement(Boundary, { key: props.sessionId }, createElement(component, props))
    }
    const register = contained(id, () => page.slots.register(entry, render))
    page.slots.inject(slot, register)
  }
}

/** A part with one view, in a conversation. */
export function addView<Key extends string>(
  page: Page,
  view: Part<Key> & View<NoInfer<Key>, { sessionId: string }>,
): void {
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
