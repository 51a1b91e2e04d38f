/** Why a question is asked, in words. */

import type { Question } from '../api/client';
import type { IconName } from '../ui/Icon.svelte';
import { MISMATCH_KINDS } from './marks';

interface Wording {
  icon: IconName;
  words: (confidence: string) => string;
  mismatch?: boolean;
}

const ofMismatch = (kind: keyof typeof MISMATCH_KINDS): Wording => ({
  icon: MISMATCH_KINDS[kind].icon,
  words: () => MISMATCH_KINDS[kind].words,
  mismatch: true,
});

export const MOTIVES: Record<Question['motives'][number], Wording> = {
  not_detected: ofMismatch('not_detected'),
  not_captioned: ofMismatch('not_captioned'),
  doubt: { icon: 'search', words: (confidence) => `The detector is only ${confidence} sure` },
  rare_label: { icon: 'tag', words: () => 'This label has few boxes so far' },
  reach: { icon: 'spread', words: () => 'Many other detections look like it' },
};
