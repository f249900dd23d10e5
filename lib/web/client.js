// The script that dsh's web UI loads for this package. The UI waits for it and does not start if it
// fails, so all it does is ask for the modules in page/, which server.js serves, without waiting.
window.__ModuleLoader__.load({
  id: 'dsh-auto-review-native',
  factory: (require) => ({
    inject: ['slots'],
    apply(ctx) {
      const main = '/dsh-auto-review-page/main.js'
      import(main)
        .then((/** @type {typeof import('./page/main.js')} */ page) => page.start(ctx, require('react')))
        .catch((error) => console.warn('dsh-auto-review: its pages are unavailable', error))
    },
  }),
})
