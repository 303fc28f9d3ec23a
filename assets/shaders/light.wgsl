// The light of the viewport: a sun that casts shadows, the sky above, and a lamp at the eye.

#define_import_path trunnion::light

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_view_bindings::{lights, view},
    shadows::fetch_directional_shadow,
}

const SUN = vec3(0.74, 0.70, 0.63);
const SKY = vec3(0.40, 0.44, 0.51);
const BOUNCE = vec3(0.17, 0.16, 0.15);
const LAMP = 0.20;

// The colour that a painted surface shows. `gloss` is the strength of the sun's reflection.
fn lit(paint: vec3<f32>, gloss: f32, in: VertexOutput) -> vec3<f32> {
    let normal = normalize(in.world_normal);
    let to_eye = normalize(view.world_position - in.world_position.xyz);
    let to_sun = lights.directional_lights[0].direction_to_light;
    var sun = max(dot(normal, to_sun), 0.0);
    if sun > 0.0 {
        let depth = (view.view_from_world * in.world_position).z;
        sun *= fetch_directional_shadow(0u, in.world_position, normal, depth, in.position.xy);
    }
    let ambient = mix(BOUNCE, SKY, 0.5 + 0.5 * normal.z) + LAMP * max(dot(normal, to_eye), 0.0);
    let reflection = gloss * pow(max(dot(normal, normalize(to_sun + to_eye)), 0.0), 48.0);
    return paint * ambient + (paint + reflection) * sun * SUN;
}
