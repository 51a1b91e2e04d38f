import { expect, test } from 'vitest';
import type { Detection, ImageDetail } from '../api/client';
import { applyAct, bare, distinctObjects } from './acts';
import { marksOf, openMismatches } from './marks';

const [DOG, CAT, SOFA] = [1, 2, 3];

function detection(label_id: number, x: number, confidence: number): Detection {
  return { id: x, label_id, box: [x, 0, x + 100, 100], confidence, weight: null };
}

const sofa = { ...detection(SOFA, 600, 0.95), weight: 0.8 };
const cat = detection(CAT, 0, 0.9);
const sameCat = detection(CAT, 10, 0.6);
const dog = detection(DOG, 200, 0.3);
const fainterDog = detection(DOG, 400, 0.1);

const IMAGE: ImageDetail = {
  ...{ id: 1, name: 'a.jpg', width: 800, height: 100, picture_url: '', thumbnail_url: '' },
  ...{ gold: false, decided: false, pixels_changed: false, revision: 0, decisions: [] },
  ...{
    captions: [],
    extracted: [],
    boxes: [],
    rejected: [],
    complete: [],
    present: [],
    absent: [],
  },
  detections: [sofa, cat, sameCat, dog, fainterDog],
  mismatches: [
    { label_id: CAT, kind: 'not_captioned', severity: 0.9, settled: false },
    { label_id: DOG, kind: 'not_detected', severity: 0.7, settled: false },
  ],
};

const disputed = (image: ImageDetail) => openMismatches(image).map(({ label_id }) => label_id);

test('detections behind a mismatch come first, whatever the threshold', () => {
  const figures = (threshold: number) => marksOf(IMAGE, threshold).map((mark) => mark.figures);
  expect(figures(1)).toEqual(['90%', '60%', '30%']);
  expect(figures(0.5)).toEqual(['90%', '60%', '30%', '95% · w 0.80']);
  expect(figures(0.05)).toHaveLength(5);
});

test('confirming a detection answers its double and settles its label', () => {
  const image = applyAct(IMAGE, { kind: 'confirm', after: bare(cat) });
  expect(image.boxes.map(bare)).toEqual([bare(cat)]);
  expect(image.detections).toEqual([sofa, dog, fainterDog]);
  expect(disputed(image)).toEqual([DOG]);
  expect(distinctObjects([cat, sameCat, dog])).toEqual([cat, dog]);
});

test('rejecting settles a wrong detection, but not a missed label', () => {
  expect(disputed(applyAct(IMAGE, { kind: 'reject', before: bare(cat) }))).toEqual([DOG]);
  expect(disputed(applyAct(IMAGE, { kind: 'reject', before: bare(dog) }))).toEqual([CAT, DOG]);
});

test('relabelling settles both labels, and rejecting that box opens the missed one again', () => {
  const after = { label_id: DOG, box: cat.box };
  const image = applyAct(IMAGE, { kind: 'relabel', before: bare(cat), after });
  expect(disputed(image)).toEqual([]);
  expect(disputed(applyAct(image, { kind: 'reject', before: after }))).toEqual([DOG]);
});

test('a complete image keeps no detection; a label present without a box is not complete', () => {
  const image = applyAct(IMAGE, { kind: 'complete', label_ids: [DOG, CAT, SOFA] });
  expect([image.detections, image.absent, disputed(image)]).toEqual([[], [DOG, CAT, SOFA], []]);
  expect(applyAct(image, { kind: 'present', label_ids: [DOG] }).complete).toEqual([CAT, SOFA]);
});

test('identical boxes get different keys', () => {
  const box = { ...bare(cat), source: 'imported' as const, crowd: false };
  const marks = marksOf({ boxes: [box, box], detections: [], mismatches: [] }, 0.5);
  expect(new Set(marks.map(({ key }) => key)).size).toBe(2);
});
