/** Starlings under a falcon, with one InstancedMesh for each group. A click startles them. */

import * as THREE from "three";
import { Simulation } from "volery";

const flock = await Simulation.open("starlings", { set: { "groups.starlings.count": 3000 } });
flock.setLayout({ origin: [30, -40, 60] }); // the ground below the roost
flock.stepsPerSecond = 30;

const scene = new THREE.Scene();
scene.background = new THREE.Color("#f2c9a0");
scene.fog = new THREE.Fog(scene.background, 50, 300);
scene.add(new THREE.HemisphereLight("white", "#554433", 2.5));
scene.add(new THREE.GridHelper(800, 40, "#c49a72", "#c49a72"));

const looks = { starlings: { length: 1, color: "#2b2f45" }, falcon: { length: 3, color: "#c22" } };
const meshes = Object.entries(looks).map(([group, { length, color }]) => {
  // A dart whose front is +Z.
  const dart = new THREE.ConeGeometry(length / 2, length, 4).rotateX(Math.PI / 2).scale(1, 0.3, 1);
  const material = new THREE.MeshLambertMaterial({ color, flatShading: true });
  const mesh = new THREE.InstancedMesh(dart, material, flock.count(group));
  mesh.name = group;
  mesh.frustumCulled = false; // its bounds would be those of the first frame
  scene.add(mesh);
  return mesh;
});

const camera = new THREE.PerspectiveCamera(50);
const offset = new THREE.Vector3(0, 10, 75);
const [focus, leader] = [new THREE.Vector3(0, 50, -40), new THREE.Vector3()];
const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
resize();
addEventListener("resize", resize);

addEventListener("click", ({ clientX, clientY }) => {
  const caster = new THREE.Raycaster();
  caster.setFromCamera(
    new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight),
    camera,
  );
  flock.startle(caster.ray.at(offset.length(), new THREE.Vector3()), 15);
});

let last;
renderer.setAnimationLoop((now) => {
  const seconds = (now - (last ?? now)) / 1000;
  flock.advance(seconds);
  last = now;
  for (const mesh of meshes) {
    mesh.count = flock.readMatrices(mesh.instanceMatrix.array, mesh.name);
    mesh.instanceMatrix.needsUpdate = true;
  }
  // The camera trails the first starling, whose position is the last column of its matrix.
  focus.lerp(leader.fromArray(meshes[0].instanceMatrix.array, 12), 1 - Math.exp(-seconds));
  camera.position.addVectors(focus, offset);
  camera.lookAt(focus);
  renderer.render(scene, camera);
});
