# A patch replaces a row's whole config, so dsh's own presets are restated here. The first preset that matches
# dsh's default sandbox and approval policy becomes the default, which is why `review` stands before `workspace-write`.
- id: permission
  config:
    presets:
      read-only:
        sandbox: read-only
        approval: ask
      review:
        name: Review for me · 替我审核
        description: Routine work flows, harm is stopped, and you are asked only when it matters. 常规操作直接放行，有害操作被拦下，只在必要时询问你。
        sandbox: workspace-write
        approval: ask
      workspace-write:
        sandbox: workspace-write
        approval: ask
      danger-full-access:
        sandbox: danger-full-access
        approval: never

- insert:
    - id: dsh-auto-review
      name: dsh-auto-review-native
