// Every list by which git would ignore a file for this person, as one list whose paths start at the project's folder.
// The project's own .gitignore files are not in it: our git reads those itself. All text is bytes, one in each character.
import { join, relative, sep } from 'node:path'
import type { GitFolders } from '../system/git-folders.ts'
import { readSmallFile } from '../system/untrusted-file.ts'
import { bytesOf } from './git.ts'

const MAX_LIST_BYTES = 8 * 2 ** 20

interface Rule {
  /** `**` stands for any number of folders. */
  names: string[]
  isNegated: boolean
  onlyFolders: boolean
}

async function readRules(file: string): Promise<Rule[]> {
  const text = (await readSmallFile(file, MAX_LIST_BYTES))?.toString('latin1') ?? ''
  return text
    .replace(/^\xef\xbb\xbf/, '')
    .split(/\r?\n/)
    .flatMap((line) => {
      const [, negation, pattern, slash] = /^(?!#)(!?)(.*?[^/])(\/?)$/s.exec(line.replace(/(?<!\\) +$/, '')) ?? []
      if (!pattern) return []
      const names = pattern.includes('/') ? pattern.replace(/^\//, '').split('/') : ['**', pattern]
      return { names, isNegated: negation === '!', onlyFolders: slash === '/' }
    })
}

function matchesName(pattern: string, name: string): boolean {
  const source = pattern.replace(/\[!?[^\]]+\]|\\?./gs, (token) => {
    if (token.length > 2) return token.replace('[!', '[^')
    return { '*': '.*', '?': '.' }[token] ?? token.slice(-1).replace(/\W/, '\\$&')
  })
  try {
    return new RegExp(`^${source}$`, 's').test(name)
  } catch {
    return false
  }
}

/** What is left of a pattern inside the folder `name`, for each way in which it matches. Nothing left means the folder itself. */
function remainders([first = '', ...rest]: readonly string[], name: string): string[][] {
  if (first !== '**') return matchesName(first, name) ? [rest] : []
  return [[first, ...rest], ...(rest.length > 0 ? remainders(rest, name) : [[]])]
}

function rulesInside(rules: readonly Rule[], name: string): Rule[] {
  const matched = rules.flatMap((rule) => remainders(rule.names, name).map((names) => ({ ...rule, names })))
  const isIgnored = matched.findLast(({ names }) => names.length === 0)?.isNegated === false
  // The person chose this folder, so a rule for everything, as in a home that is a repository, must not leave it empty.
  const isForEverything = ({ names }: Rule): boolean => names.every((each) => /^\*+$/.test(each))
  return matched.filter((rule) => rule.names.length > 0 && !(isIgnored && isForEverything(rule)))
}

export const literalRule = (path: string): string => `/${path.replace(/[*?[\\]/g, '\\$&')}`

export interface IgnoringFolder {
  /** Its real path. */
  folder: string
  /** From the project's folder. Empty, or it ends in `/`. */
  prefix: string
  repository: GitFolders | undefined
  excludesFile: string
}

/** The weakest first, as git wants them. */
export async function ignoreRulesOf({ folder, prefix, repository, excludesFile }: IgnoringFolder): Promise<string[]> {
  let rules = await readRules(excludesFile)
  if (repository) {
    rules = rules.concat(await readRules(join(repository.commonDir, 'info', 'exclude')))
    let above = repository.root
    for (const name of relative(above, folder).split(sep).filter(Boolean)) {
      rules = rulesInside([...rules, ...(await readRules(join(above, '.gitignore')))], bytesOf(name))
      above = join(above, name)
    }
  }
  return rules.map(
    ({ names, isNegated, onlyFolders }) =>
      `${isNegated ? '!' : ''}${literalRule(prefix)}${names.join('/')}${onlyFolders ? '/' : ''}`,
  )
}
