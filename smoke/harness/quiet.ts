/** For every DSH and LoopX that a test starts: nothing leaves the machine, and nothing lingers for long. */
export const QUIET_ENV = {
  DSH_TELEMETRY_DISABLED: '1',
  DEEPSEEK_API_KEY: 'test',
  DEEPSEEK_BASE_URL: 'invalid:no-model',
  DEEPSEEK_SEARCH_BASE_URL: 'invalid:no-model',
  LOOPX_USAGE_PING: '0',
  // LoopX leaves a helper process behind for this long. It must outlast the gaps between a busy machine's calls.
  LOOPX_EFFECT_RUNTIME_IDLE_MS: '30000',
  npm_config_update_notifier: 'false',
}
