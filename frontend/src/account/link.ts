export interface Link {
  kind: 'invitation' | 'reset';
  secret: string;
}

/** What follows an address's `#`, if that is an invitation or a reset link. */
export function parseLink(hash: string): Link | undefined {
  // Mail programs take a sentence's last sign into a link.
  const [, kind, secret = ''] = /^#(invitation|reset)(?:=|%3D)([0-9a-f]*)/i.exec(hash) ?? [];
  return kind === 'invitation' || kind === 'reset' ? { kind, secret } : undefined;
}
