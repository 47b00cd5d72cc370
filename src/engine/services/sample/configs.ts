/** The sample's configs, as text: their comments are a new user's first guide to the format. */

const PARENT = `// What the sample's garments share. Each of them extends this file: objects merge key by key, and
// arrays and single values replace. Paths are relative to the folder above configs/.
{
  "engine": "builtin",
  "body": "bodies/mannequin.glb",

  // The meshes are in millimetres. Everything here is in metres, with Z up, unless a key names its unit.
  "align": { "scale_z": 0.001 },

  // Each slot is written as <gender>_<set>_<slot>.glb.
  "export": { "gender": "Female", "out_dir": "out" },

  "expect": {
    // This block turns on G3 (at rest) and G5 (in motion).
    "penetration": {
      "max_verts": 0,
      "depth_mm": 1,
      // Counts cloth inside the body only where skin would show, and not in a closed armpit.
      "count": "visible",
      "anim_pack": ["anim/UAL1.glb"]
    }
  },

  // These clips are made for this mannequin, so a QC mode must not swap in a game's packs.
  "qc": { "pin": ["anim_pack"] }
}
`

const T_SHIRT = `// A striped T-shirt that passes deep QC:
//   garment run configs/tshirt.json --qc deep
{
  "name": "tshirt",
  "extends": "mannequin.json",
  "source": "garments/tshirt.obj",

  "parts": {
    // A part that names no islands or groups takes the whole mesh. Its panels are welded along their seams.
    "TShirt": { "slot": "Body", "offset_mm": 5 }
  },

  "export": { "set": "Breton" },

  "expect": {
    // G2 notices when a new export has gained or lost a panel.
    "islands": { "count": 14, "require_all_mapped": true },
    // The mesh is reduced to this many triangles, and must keep its outline.
    "budget": { "TShirt": { "tris": 3000, "min_iou": 0.98 } }
  }
}
`

const TROUSERS = `// Jeans with turn-ups:
//   garment run configs/trousers.json --qc deep
{
  "name": "trousers",
  "extends": "mannequin.json",
  "source": "garments/trousers.obj",

  "parts": {
    // Groups are the pattern pieces' names in the OBJ. Unlike island numbers, they survive a new export.
    "Trousers": { "groups": ["Leg_*", "TurnUp_*", "Waistband_*"], "slot": "Legs" }
  },

  "export": { "set": "Denim" },

  "expect": {
    "islands": { "count": 10, "require_all_mapped": true },
    "budget": { "Trousers": { "tris": 3600, "min_iou": 0.98 } }
  }
}
`

const SKIRT = `// A flared tartan skirt:
//   garment run configs/skirt.json --qc deep
{
  "name": "skirt",
  "extends": "mannequin.json",
  "source": "garments/skirt.obj",

  "parts": {
    // Skirt weights follow both legs, so that the cloth between them does not tear.
    "Skirt": { "slot": "Legs", "weights": "skirt" }
  },

  "export": { "set": "Tartan" },

  "expect": {
    "islands": { "count": 4, "require_all_mapped": true },
    "budget": { "Skirt": { "tris": 2400, "min_iou": 0.98 } }
  }
}
`

const SWING_SKIRT = `// The tartan skirt again, free to swing. Play Walk or Dance in the viewport after:
//   garment run configs/swing_skirt.json --qc deep
{
  "name": "swing_skirt",
  "extends": "skirt.json",

  "parts": {
    // true gives cotton. In a game, the Godot add-on moves the bones that this adds.
    "Skirt": { "swing": { "preset": "wool" } }
  },

  "export": { "set": "Reel" }
}
`

const STIFF_SKIRT = `// This skirt fails on purpose. It fits at rest, but it does not follow the legs, so a thigh comes
// through when she walks. G5 finds the frames, and the report has pictures of them:
//   garment run configs/stiff_skirt.json --qc deep
{
  "name": "stiff_skirt",
  "extends": "mannequin.json",
  "source": "garments/stiff_skirt.obj",

  "parts": {
    // To mend it, change the weights to "skirt"...
    "Skirt": { "slot": "Legs", "weights": "rigid:pelvis" }
  },

  // ...and set this to true.
  "skin": { "repair": false },

  "export": { "set": "Flax" },

  "expect": {
    "budget": { "Skirt": { "tris": 2000, "min_iou": 0.98 } }
  }
}
`

/** The sample's configs, by file name without the extension. */
export const SAMPLE_CONFIGS = {
  mannequin: PARENT,
  tshirt: T_SHIRT,
  trousers: TROUSERS,
  skirt: SKIRT,
  swing_skirt: SWING_SKIRT,
  stiff_skirt: STIFF_SKIRT,
}
