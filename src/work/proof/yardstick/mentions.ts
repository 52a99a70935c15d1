// The files that a runner's configuration, or a program that judges, names in its text.

import { folderOf, isInProductFolder, nameOf, resolveIn, soundsExpected } from '../../../goal/file-names.ts'
import { parseManifest, runnerSettingsOf } from './manifest.ts'
import { isInChecksFolder } from './roles.ts'
import type { Tree } from './tree.ts'

const ENDINGS = ['', '.js', '.cjs', '.mjs', '.ts', '.cts', '.mts', '.jsx', '.tsx', '.json', '/index.js', '/index.ts']
/** A key with its value: a list in brackets, a YAML list, or the rest of the line. */
const SETUP_OPTION =
  /\b(?:setupFiles(?:AfterEnv)?|global(?:Setup|Teardown)|(?:test)?[eE]nvironment|(?:test)?[rR]unner|reporters?|testResultsProcessor|testSequencer|snapshot(?:Serializers|Resolver)|preset|require|file|import)["']?[ \t]?:\s{0,40}(\[[^\]]{0,2000}|(?:- .{0,200}\s{0,40})+|"[^"]{0,200}|.{0,200})/g
const RELATIVE_IMPORT = /\b(?:from|import|require)[ (]{0,2}["'](\.\.?\/[^"'\n]{1,200})/g
const PYTEST_PLUGIN = /(?<![\w-])-p["', ]{0,4}([\w.]+)|^pytest_plugins ?= ?([^\])]{0,2000})/gm

const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, first, second]) => first ?? second ?? '')

/** Every file that an import of `path` could load, since one that is added may come before the one that was there. */
export const filesOfModule = (path: string): string[] => [
  ...ENDINGS.map((ending) => path + ending),
  path.replace(/\.js$/, '.ts'),
]

export async function setupFilesIn(tree: Tree): Promise<Set<string>> {
  const files: string[][] = []
  for (const path of tree.settings) {
    const text = (await tree.read(path)) ?? ''
    files.push(/\.(?:py|toml|ini|cfg)$/.test(path) ? pytestPluginsIn(path, text) : setupModulesIn(path, text))
  }
  return new Set(files.flat())
}

function setupModulesIn(path: string, text: string): string[] {
  const manifest = nameOf(path) === 'package.json' ? parseManifest(text) : undefined
  const values = captured(manifest ? runnerSettingsOf(manifest) : text, SETUP_OPTION)
  const words = values.flatMap((value) => value.replaceAll('<rootDir>', '.').split(/[\s"'`,()[\]]+/))
  const named = words.filter((word) => /\/|\.[cm]?[jt]sx?$/.test(word)).map((word) => resolveIn(folderOf(path), word))
  // What vite's own configuration imports builds the work.
  const imports = nameOf(path).startsWith('vite.') ? [] : captured(text, RELATIVE_IMPORT)
  const imported = imports
    .map((name) => resolveIn(folderOf(path), name))
    .filter((each) => !isInProductFolder(each) && /test|jest|mocha|setup|shared|base/.test(each))
  return [...named, ...imported].flatMap(filesOfModule)
}

/** A plugin inside a package may be the work itself. */
function pytestPluginsIn(path: string, text: string): string[] {
  const modules = captured(text, PYTEST_PLUGIN).flatMap((value) => value.match(/[\w.]+/g) ?? [])
  return modules
    .filter((name) => !name.includes('.') || /fixture|testing|support/.test(name))
    .map((name) => resolveIn(folderOf(path), `${name.replaceAll('.', '/')}.py`))
}

/** A program that judges also imports the work, so only what is named like a part of the judge counts. */
export function helpersOf(path: string, text: string, workingFolder: string): string[] {
  const quoted = captured(text, /["']([\w./-]{1,200})["']/g).filter((word) => /[./]/.test(word))
  const modules = captured(text, /^import ([\w., ]+)|^from ([\w.]+)/gm)
    .flatMap((names) => names.split(/[, ]+/))
    .map((name) => `${name.replaceAll('.', '/')}.py`)
  const ownFolder = folderOf(path)
  const isBeside = (each: string): boolean => isInChecksFolder(path) && folderOf(each) === ownFolder
  return [...quoted, ...modules]
    .flatMap((word) => [resolveIn(ownFolder, word), resolveIn(workingFolder, word)])
    .filter((each) => !isInProductFolder(each))
    .filter(
      (each) =>
        soundsExpected(each) || isBeside(each) || /assert|harness|(?:check|verify|grade)[_-]/.test(nameOf(each)),
    )
    .flatMap(filesOfModule)
}
