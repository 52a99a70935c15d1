// Apart from the panel, which DSH's start does not load, and from the wire, whose zod the page does not.
export const TAB_PATH = '/loopx-memory-tab'
