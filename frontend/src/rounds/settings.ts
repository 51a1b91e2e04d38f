/** The training settings that the screen offers, in plain words. */
export const SETTINGS = [
  {
    key: 'alpha1',
    name: 'Caption weight α1',
    about:
      'How hard the detector is pushed to find what the captions name. Lower it if they often name what is not there.',
  },
  {
    key: 'alpha2',
    name: 'Mirror weight α2',
    about:
      'How closely its detections on an image and on the mirror image must agree. 0 turns this off.',
  },
  {
    key: 'silver_threshold',
    name: 'Silver threshold',
    about:
      'The confidence from which a detection is taught as a box. Higher gives fewer and cleaner ones.',
  },
] as const;
