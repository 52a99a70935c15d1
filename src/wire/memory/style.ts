// Every colour is one of DSH's theme variables. The page, which is outside DSH, defines its own under these names.
export const panelCss = `
.loopx-mem {
  box-sizing: border-box; display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 22px;
  width: 100%; max-width: 780px; margin: 0 auto; padding: 20px 16px;
  color: var(--dsw-alias-label-primary); font-size: 14px; line-height: 22px;
}
.loopx-mem h2 { margin: 0 0 6px; color: var(--dsw-alias-label-secondary); font-size: 13px; font-weight: 600; }
.loopx-mem p, .loopx-mem ul, .loopx-mem dl, .loopx-mem dd { margin: 0; padding: 0; }
.loopx-mem ul, .loopx-mem dl, .loopx-mem .loopx-mem-empty { border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px; }
.loopx-mem .loopx-mem-empty { padding: 10px 14px; color: var(--dsw-alias-label-tertiary); font-size: 13px; }
.loopx-mem li { display: flex; align-items: center; gap: 4px; padding: 8px 8px 8px 14px; }
.loopx-mem li + li { border-top: 1px solid var(--dsw-alias-border-l1); }
.loopx-mem li > div { flex: 1; min-width: 0; }
.loopx-mem-text { max-height: 132px; overflow-y: auto; overflow-wrap: anywhere; white-space: pre-wrap; }
.loopx-mem small { display: block; color: var(--dsw-alias-label-tertiary); font-size: 12px; line-height: 18px; }
.loopx-mem dl { display: grid; grid-template-columns: 104px minmax(0, 1fr); gap: 4px 12px; padding: 10px 14px; font-size: 13px; }
.loopx-mem pre {
  max-height: 320px; margin: 0; padding: 10px 14px; overflow-y: auto; overflow-wrap: anywhere; white-space: pre-wrap;
  border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px; font: 12px/19px ui-monospace, monospace;
}
.loopx-mem dt { color: var(--dsw-alias-label-tertiary); }
.loopx-mem dd { overflow-wrap: anywhere; }
.loopx-mem [data-tone]::before {
  content: ''; display: inline-block; width: 7px; height: 7px; margin: 0 7px 1px 0;
  border-radius: 50%; corner-shape: round; background: var(--dsw-alias-label-caption);
}
.loopx-mem [data-tone=good]::before { background: var(--dsw-alias-state-success-primary); }
.loopx-mem [data-tone=bad]::before { background: var(--dsw-alias-state-error-primary); }
.loopx-mem .loopx-mem-alert {
  padding: 2px 12px; border-left: 3px solid var(--dsw-alias-state-warn-primary); font-size: 13px; overflow-wrap: anywhere;
}
`
