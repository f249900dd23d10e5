import js from '@eslint/js'
import stylistic from '@stylistic/eslint-plugin'
import globals from 'globals'

export default [
  { ignores: ['.tools/', 'coverage/', '**/target/'] },
  js.configs.recommended,
  stylistic.configs.customize({ arrowParens: true, braceStyle: '1tbs', jsx: false, quoteProps: 'as-needed' }),
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-var': 'error',
      'prefer-const': 'error',
      '@stylistic/quotes': ['error', 'single', { avoidEscape: true }],
    },
  },
  { files: ['lib/web/**', 'test/web/**'], languageOptions: { globals: globals.browser } },
]
