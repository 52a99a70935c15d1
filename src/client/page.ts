// The parts of DSH's page that we touch, written structurally, and the one way to put a view in it.
import { type ComponentType, createElement } from 'react'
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

/** A Cordis context in the browser. Whatever is registered on it is removed when the plugin unloads. */
export interface Page {
  connection: Connection
  effect(setup: () => () => unknown): unknown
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

export interface View<Key extends string> {
  /** Also the namespace of its texts. */
  id: string
  slot: 'conversation.input.dock' | 'conversation.view'
  order: number
  /** A tab's name. */
  label?: NoInfer<Key>
  texts: Record<'en' | 'zh', Record<Key, string>>
  css: string
  /** Mounted afresh for each conversation. */
  component: ComponentType<ViewProps<Key>>
}

export function addView<Key extends string>(page: Page, view: View<Key>): void {
  const { id, slot, order, label, texts, css, component } = view
  page.effect(() => page.locale.register(id, texts))
  page.effect(() => {
    const style = Object.assign(document.createElement('style'), { id: `${id}-style`, textContent: css })
    document.head.append(style)
    return () => style.remove()
  })
  const entry = { name: slot, id, order, locale: id, ...(label && { label: () => page.locale.bind(id)(label) }) }
  const render = ({ sessionId, t }: ViewProps<Key>) =>
    sessionId ? createElement(Boundary, { key: sessionId }, createElement(component, { sessionId, t })) : null
  const register = contained(id, () => page.slots.register(entry, render))
  page.slots.inject(slot, register)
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
