import { type Fields, fields, list, text } from '../fields';

function attributesOf({ attributes }: Fields): Fields {
  return Object.fromEntries(
    list(attributes).map(({ key, value }) => [text(key) ?? '', Object.values(fields(value))[0]]),
  );
}

/** The attributes of each log record or span in an OTLP export. It inherits those of its resource. */
export function* recordsIn(body: Fields): Generator<Fields> {
  for (const each of list(body.resourceLogs ?? body.resourceSpans)) {
    const resource = attributesOf(fields(each.resource));
    for (const scope of list(each.scopeLogs ?? each.scopeSpans))
      for (const record of list(scope.logRecords ?? scope.spans))
        yield Object.setPrototypeOf(attributesOf(record), resource) as Fields;
  }
}
