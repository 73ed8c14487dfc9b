//! One hole of minigolf in four dimensions, on the libraries' public API alone.
//!
//! `cargo run --release --example minigolf`
//!
//! A wall blocks the whole fairway, but it ends along w. Left and right aim, up and down lean the aim into w.
//! The slice turns with the aim, so what you see ahead is what the ball will meet. Hold Space to putt; R starts over.

use std::collections::HashSet;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use physics4::{BodyBuilder, BodyHandle, World};
use render_wgpu::{Color, Frame, Line, Object, Renderer, Surface, Target};
use sdf4::{
    Camera, Csg, HalfSpace, Hypercube, Hypersphere, IntoShape, Orbit, Plane, Pose, Rotor, Shape,
    Spherinder, Vec4,
};
use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

const STEP: f32 = 1.0 / 60.0;
const TEE: Vec4 = Vec4::new(0.0, 0.12, 3.0, 0.0);
const CUP: Vec4 = Vec4::new(0.0, 0.0, -3.0, 0.0);

struct Golf {
    world: World,
    ball: BodyHandle,
    colors: Vec<(BodyHandle, Color)>,
    /// The aim's angle in the xz plane, and its angle out of it into w.
    yaw: f32,
    lean: f32,
    /// From 0 to 1, while Space is held.
    power: f32,
    strokes: u32,
}

impl Golf {
    fn new() -> Result<Self> {
        let (mut world, mut colors) = (World::new(), Vec::new());
        let mut add =
            |body, color| world.insert(body).inspect(|&handle| colors.push((handle, color)));

        // The ground has three dimensions, x, z and w, so the mouth of the cup is a ball: a spherinder stood on end.
        let upright = Pose::new(CUP, Rotor::from_plane_angle(Plane::YW, FRAC_PI_2));
        let green = Hypercube::new([3.0, 1.0, 8.0, 4.0])?.translated(Vec4::Y * -0.5)?;
        let green = green.subtract(Spherinder::new(0.32, 0.8)?.posed(upright)?);
        add(BodyBuilder::fixed(green.build()?), [88, 168, 84])?;
        // One hollow hypercube makes the rails on all six sides.
        let inside = Hypercube::new([3.0, 2.0, 8.0, 4.0])?;
        let rails = Hypercube::new([3.4, 0.6, 8.4, 4.4])?.subtract(inside).build()?;
        add(BodyBuilder::fixed(rails).restitution(0.7), [236, 226, 204])?;
        let wall = BodyBuilder::fixed(Hypercube::new([3.0, 0.6, 0.3, 2.6])?)
            .position([0.0, 0.3, 0.0, -0.7]);
        add(wall.restitution(0.7), [204, 84, 68])?;
        let ball =
            BodyBuilder::dynamic(Hypersphere::new(TEE.y)?).position(TEE).rolling_resistance(0.08);
        let ball = add(ball, [255; 3])?;
        Ok(Self { world, ball, colors, yaw: 0.0, lean: 0.0, power: 0.0, strokes: 0 })
    }

    /// The turn that takes straight ahead, −z, to the aim.
    fn heading(&self) -> Rotor {
        Rotor::from_plane_angle(Plane::XZ, self.yaw)
            * Rotor::from_plane_angle(Plane::ZW, -self.lean)
    }

    fn is_holed(&self) -> bool {
        self.world[self.ball].position().y < -TEE.y
    }

    fn can_putt(&self) -> bool {
        self.world[self.ball].velocity().length() < 0.02 && !self.is_holed()
    }

    fn putt(&mut self, power: f32) -> Result<()> {
        self.strokes += 1;
        let velocity = self.heading() * Vec4::Z * -6.0 * power;
        Ok(self.world[self.ball].set_velocity(velocity)?)
    }

    fn step(&mut self, keys: &HashSet<KeyCode>) -> Result<()> {
        let axis = |less, more| f32::from(keys.contains(&more)) - f32::from(keys.contains(&less));
        self.yaw += axis(KeyCode::ArrowLeft, KeyCode::ArrowRight) * STEP;
        self.lean += axis(KeyCode::ArrowDown, KeyCode::ArrowUp) * 0.5 * STEP;
        if keys.contains(&KeyCode::Space) && self.can_putt() {
            self.power = (self.power + 0.5 * STEP).min(1.0);
        } else if self.power > 0.0 {
            let power = std::mem::take(&mut self.power);
            self.putt(power)?;
        }
        Ok(self.world.step(STEP)?)
    }

    fn draw(&self, renderer: &mut Renderer, target: Target<'_>) -> Result<()> {
        let ball = self.world[self.ball].position();
        let mut camera = Camera::perspective(0.9)?;
        let ahead = self.heading() * -Vec4::Z;
        let (middle, slice) = (ball.with_y(0.0) + ahead * 1.5, self.heading());
        camera.pose = Orbit { target: middle, distance: 5.0, yaw: 0.0, pitch: 0.55, slice }.pose();

        let object = |&(handle, color): &(BodyHandle, Color)| {
            Some(Object {
                color,
                ..Object::new(self.world.shape(handle)?, self.world[handle].pose())
            })
        };
        let mut objects: Vec<_> = self.colors.iter().filter_map(object).collect();
        let (ground, below) = (Shape::from(HalfSpace::FLOOR), Pose::from_position(-Vec4::Y));
        objects.push(Object { surface: Surface::Floor, ..Object::new(&ground, below) });

        // Lines are projected onto the slice, so the flag shows the way even when the cup is out of it.
        let line = |from: Vec4, to: Vec4, color| Line { width: 4.0, ..Line::new(from, to, color) };
        let flag = [Vec4::Y * 1.2, Vec4::new(0.4, 1.05, 0.0, 0.0), Vec4::Y * 0.9]
            .map(|corner| CUP + corner);
        let mut lines = vec![line(CUP, flag[0], [255; 3])];
        lines.extend(flag.windows(2).map(|side| line(side[0], side[1], [255, 196, 0])));
        lines.extend(
            self.can_putt()
                .then(|| line(ball, ball + ahead * (0.6 + 3.0 * self.power), [255, 240, 120])),
        );
        renderer.render(
            &Frame { objects: &objects, lines: &lines, ghosts: false, ..Frame::new(camera) },
            target,
        )?;
        Ok(())
    }

    fn title(&self) -> String {
        let (strokes, w) = (self.strokes, self.world[self.ball].position().w);
        if self.is_holed() {
            return format!("Holed in {strokes}! R plays again");
        }
        let lean = self.lean.to_degrees();
        format!(
            "Strokes: {strokes}, w = {w:.2}, lean {lean:.0}°. Left, right: aim. Up, down: lean into w. Space: putt"
        )
    }
}

struct Game {
    golf: Golf,
    keys: HashSet<KeyCode>,
    /// The moment that the physics has reached.
    simulated: Instant,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
}

impl Game {
    async fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(
            event_loop.create_window(Window::default_attributes().with_title("Minigolf"))?,
        );
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone())?;
        let adapter =
            wgpu::util::initialize_adapter_from_env_or_default(&instance, Some(&surface)).await?;
        let required_limits =
            wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let (device, queue) = adapter
            .request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() })
            .await?;
        let config = surface
            .get_default_config(&adapter, 1, 1)
            .context("the adapter cannot draw in the window")?;
        surface.configure(&device, &config);
        let (golf, renderer) = (Golf::new()?, Renderer::new(&device, &queue));
        Ok(Self {
            golf,
            keys: HashSet::new(),
            simulated: Instant::now(),
            window,
            surface,
            config,
            device,
            queue,
            renderer,
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        // Catching up before each event makes a putt's power independent of the frame rate.
        while self.simulated.elapsed().as_secs_f32() > STEP {
            self.simulated += std::time::Duration::from_secs_f32(STEP);
            self.golf.step(&self.keys)?;
        }
        match event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. },
                ..
            } => match key {
                KeyCode::KeyR => self.golf = Golf::new()?,
                _ if state.is_pressed() => _ = self.keys.insert(key),
                _ => _ = self.keys.remove(&key),
            },
            WindowEvent::RedrawRequested => self.draw()?,
            _ => {}
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        self.window.request_redraw();
        let size: [u32; 2] = self.window.inner_size().into();
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame)
                if size == [self.config.width, self.config.height] =>
            {
                self.golf.draw(
                    &mut self.renderer,
                    Target::new(&frame.texture.create_view(&Default::default())),
                )?;
                self.queue.present(frame);
                self.window.set_title(&self.golf.title());
            }
            stale => {
                drop(stale);
                [self.config.width, self.config.height] = size.map(|side| side.max(1));
                self.surface.configure(&self.device, &self.config);
            }
        }
        Ok(())
    }
}

struct App(Result<Option<Game>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 =
            pollster::block_on(Game::open(event_loop)).map(Some).inspect_err(|_| event_loop.exit());
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Ok(Some(game)) = &mut self.0 else { return };
        if event == WindowEvent::CloseRequested {
            event_loop.exit();
        } else if let Err(error) = game.handle(event) {
            self.0 = Err(error);
            event_loop.exit();
        }
    }
}

fn main() -> Result<()> {
    let mut app = App(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0.map(drop)
}

#[test]
fn the_wall_stops_a_straight_putt_and_the_way_through_w_reaches_the_cup() -> Result<()> {
    let putt_toward = |golf: &mut Golf, goal: Vec4| {
        let way = goal - golf.world[golf.ball].position();
        (golf.yaw, golf.lean) = (way.x.atan2(-way.z), way.w.atan2(way.x.hypot(way.z)));
        golf.putt(0.2 * way.length().sqrt())?;
        (0..900).try_for_each(|_| golf.step(&HashSet::new()))?;
        anyhow::Ok(golf.world[golf.ball].position())
    };
    let mut golf = Golf::new()?;
    assert!(putt_toward(&mut golf, CUP)?.z > 0.0);

    golf = Golf::new()?;
    assert!(putt_toward(&mut golf, Vec4::new(0.0, 0.0, -0.3, 1.4))?.w > 0.6);
    while !golf.is_holed() && golf.strokes < 4 {
        assert!(golf.can_putt());
        putt_toward(&mut golf, CUP)?;
    }
    assert!(golf.title().starts_with("Holed"));
    Ok(())
}
