import type { ReactNode } from 'react'
import type { Action } from '../../../wire/goalbar/wire.ts'
import type { T } from './describe.ts'
import { Icon } from './icon.tsx'

/** One element for both actions, and never `disabled`, so that the keyboard's focus stays on it. */
export function ActionButton(props: { action: Action; disabled: boolean; press(): void; t: T }): ReactNode {
  const { action, disabled, press, t } = props
  return (
    <button
      type="button"
      className="loopx-button loopx-action"
      aria-disabled={disabled}
      onClick={disabled ? undefined : press}
    >
      <Icon name={action} />
      <span>{t(action)}</span>
    </button>
  )
}
