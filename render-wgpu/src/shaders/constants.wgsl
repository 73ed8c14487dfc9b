// The numbers of the lighting. This file is both WGSL and Rust: every shader begins with it, and `lighting.rs`
// includes it. Colors are in sRGB.

// Below the horizon the sky turns into this mixture of the zenith's color and the horizon's, by this depth.
const GROUND_ZENITH: f32 = 0.5;
const GROUND_HORIZON: f32 = 0.3;
const GROUND_DEPTH: f32 = 1.2;
// Parallel rays would all see one color of sky, so they borrow a perspective that is this wide.
const BACKDROP_WIDTH: f32 = 0.6;
// The share of the range at which haze begins.
const HAZE_START: f32 = 0.1;

// Sky light is strongest from above. The part that leans toward the eye tells faces in shadow apart.
const DOME_LEVEL: f32 = 0.8;
const DOME_ABOVE: f32 = 0.2;
const DOME_TOWARD_EYE: f32 = 0.14;
// The share of the sun that the ground sends back up, and the share that is lost where the sky is hidden.
const SUN_BOUNCE: f32 = 0.07;
const SUN_OCCLUSION: f32 = 0.4;
// The share of the sky that each voxel at a face's corner hides.
const VOXEL_OCCLUSION: f32 = 0.22;

// A sharp glint within a broad sheen, which a flat face catches more often.
const GLINT_SHARPNESS: f32 = 60000.0;
const GLINT_STRENGTH: f32 = 0.9;
const SHEEN_SHARPNESS: f32 = 300.0;
const SHEEN_STRENGTH: f32 = 0.06;
// The sky that a glossy surface mirrors: face on, and more at a slant, which stops growing at this cosine.
const MIRROR_FACING: f32 = 0.012;
const MIRROR_SLANTED: f32 = 0.3;
const MIRROR_COSINE: f32 = 0.2;

// The floor's checkers, which fade where they are small on the screen, and the balls in them.
const FLOOR_CONTRAST: f32 = 0.036;
const FLOOR_FADE: f32 = 0.02;
const FLOOR_BALL_RADIUS: f32 = 0.4;
// Its tint goes this far toward a ghost's color, made this much paler, and has half of that at this w.
const FLOOR_TINT: f32 = 0.4;
const FLOOR_TINT_PALER: f32 = 0.45;
const FLOOR_TINT_HALF: f32 = 1.5;

const CELL_MINUS_X: vec3f = vec3f(0.20, 0.78, 0.80);
const CELL_PLUS_X: vec3f = vec3f(0.93, 0.30, 0.30);
const CELL_MINUS_Y: vec3f = vec3f(0.93, 0.42, 0.72);
const CELL_PLUS_Y: vec3f = vec3f(0.45, 0.80, 0.36);
const CELL_MINUS_Z: vec3f = vec3f(0.98, 0.83, 0.27);
const CELL_PLUS_Z: vec3f = vec3f(0.26, 0.50, 0.93);
const CELL_MINUS_W: vec3f = vec3f(0.58, 0.42, 0.92);
const CELL_PLUS_W: vec3f = vec3f(0.99, 0.57, 0.20);
// A cell between the axes gets the hue of a mixture, which itself would be muddy, with channels of this least and span.
const CELL_LEAST: f32 = 0.27;
const CELL_SPAN: f32 = 0.57;

// A ghost's opacity where it faces the eye and at its outline, and the slants between which that changes.
const GHOST_FACING: f32 = 0.24;
const GHOST_OUTLINE: f32 = 0.95;
const GHOST_RIM_START: f32 = 0.15;
const GHOST_RIM_END: f32 = 0.95;
// How much the sun and the sky model a ghost, and the sun a pane of glass.
const GHOST_SUN: f32 = 0.15;
const GHOST_SKY: f32 = 0.2;
const GLASS_SUN: f32 = 0.2;
