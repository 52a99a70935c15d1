import type { ReactNode } from 'react'

const PATHS = {
  start: 'M4 2.5v9L11.5 7z',
  pause: 'M4.5 2.5v9M9.5 2.5v9',
  chevron: 'M3 9l4-4 4 4',
  goals: 'M7 1a6 6 0 100 12A6 6 0 007 1zM7 4.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z',
  close: 'M3.5 3.5l7 7M10.5 3.5l-7 7',
}

export function Icon({ name }: { name: keyof typeof PATHS }): ReactNode {
  return (
    <svg viewBox="0 0 14 14" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
