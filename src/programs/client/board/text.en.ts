import { en as bar } from '../goalbar/text.en.ts'
import type { Translate } from '../page.ts'

export type Key = keyof typeof en
export type T = Translate<Key>

export const en = {
  ...bar,
  goals: 'Goals',
  goalsNeedYou: 'Goals: {n} waiting for you',
  goalState: 'Goal: {state}',
  close: 'Close',
  noGoals: 'There are no goals yet. Type /loopx and a task in a conversation to start one.',
  earlierGoal: 'A goal from an earlier release. Open it to see more.',
  needsGroup: 'Needs you',
  runningGroup: 'Running',
  heldGroup: 'Not running',
  doneGroup: 'Finished',
  lastActivity: 'last active {time}',
  boardOffline: 'DSH is not answering, or the row loopx-board is off. Anything shown here may be out of date.',

  tab: 'Goal',
  loading: 'Loading…',
  check: 'Check',
  checkOutput: "The check's last output",
  'check.label': 'New check',
  'check.example': 'A command that passes when the goal is done, such as npm test',
  'check.set': 'Set check',
  spend: 'Spend and time',
  'budget.label': 'New budget',
  'budget.example': 'Such as $5, 2M tokens, 8h or off',
  'budget.set': 'Set budget',
  asked: 'Questions',
  wentUnanswered: 'Not answered: {kind}, {time}',
  files: 'Files',
  moreFiles: 'Show more ({n} left)',
  diffOf: 'Changes to {path}',
  diffEmpty: 'There are no changed lines to show.',
  diffHidden: 'These changes are too large to show, or could not be redacted.',
  undo: 'Undo',
  undoTarget: 'Take the files back',
  previewUndo: 'Preview',
  confirmUndo: 'Restore these files',
  includeCutTurns: 'Include the changes around the crash',
  cancelGoal: 'Cancel the goal…',
  keepGoal: 'Keep the goal',
  cancelWarning: 'A cancelled goal cannot be started again. Its files stay as they are.',
  confirmCancel: 'Cancel it',
}
