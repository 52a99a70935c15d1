import { Component, type ReactNode } from 'react'

/** A view that throws disappears alone, and the conversation stays open. React prints the error. */
export class Boundary extends Component<{ children?: ReactNode }, { broken: boolean }> {
  override state = { broken: false }

  static getDerivedStateFromError(): { broken: boolean } {
    return { broken: true }
  }

  override render(): ReactNode {
    return this.state.broken ? null : this.props.children
  }
}
