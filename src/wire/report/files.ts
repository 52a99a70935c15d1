// A changed file, as a report or a branch has it.

export interface LineCounts {
  added: number
  removed: number
}

export interface ReportedFile {
  path: string
  kind: 'added' | 'deleted' | 'changed'
  renamedFrom?: string | undefined
  /** Absent for a binary file. */
  lines?: LineCounts | undefined
}
