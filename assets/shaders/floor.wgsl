// An endless plane: a square that follows the camera, ruled in the plane's own axes, and
// fading into the backdrop.

#import bevy_pbr::{forward_io::VertexOutput, mesh_functions::{get_tag, get_world_from_local}}
#import trunnion::light::lit

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> backdrop: vec4<f32>;

// How much of a pixel the lines of a square grid cover. They fade before they can shimmer.
fn lines(place: vec2<f32>, pixel: vec2<f32>, spacing: f32) -> f32 {
    let pixels_away = abs(fract(place / spacing - 0.5) - 0.5) * spacing / pixel;
    let cover = (1.0 - min(pixels_away, vec2(1.0))) * smoothstep(vec2(3.0), vec2(40.0), spacing / pixel);
    return max(cover.x, cover.y);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let axes = get_world_from_local(in.instance_index);
    let side = length(axes[0].xyz);
    let place = vec2(dot(in.world_position.xyz, axes[0].xyz), dot(in.world_position.xyz, axes[1].xyz)) / side;
    let pixel = fwidth(place);
    // A power of ten, as `Camera::grid_spacing` has it.
    let spacing = pow(10.0, floor(log2(side / 100.0) / log2(10.0)));
    let grid = max(0.55 * lines(place, pixel, spacing), lines(place, pixel, 10.0 * spacing));
    let away = 2.0 * length(in.uv - 0.5);

    // The tag is the colour in sRGB. Without alpha, only the lines are drawn.
    let paint = unpack4x8unorm(get_tag(in.instance_index));
    if paint.a == 0.0 {
        return vec4(vec3(0.5), 0.16 * grid * (1.0 - smoothstep(0.03, 0.25, away)));
    }
    let color = lit(pow(paint.rgb, vec3(2.2)), 0.0, in) * (1.0 - 0.3 * grid);
    return vec4(mix(color, backdrop.rgb, 1.0 - exp(-9.0 * max(away - 0.04, 0.0))), 1.0);
}
