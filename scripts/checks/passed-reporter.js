// A reporter for Node's test runner that lists the tests which ran and passed.
/** @param {AsyncIterable<import('node:test/reporters').TestEvent>} events */
export default async function* passedReporter(events) {
  for await (const { type, data } of events) {
    if (type === 'test:pass' && !data.skip && !data.todo && data.details.type !== 'suite') yield `${data.name}\n`
  }
}
