//! Frames and snapshots.

use std::io::Cursor;

use volery::slab::Slab;
use volery::{Frame, Result, Scene, Snapshot, World};

use crate::{GONE, busy, on_ranks, scene, slab_after, world_after};

/// More agents than one piece of a frame or one block of a snapshot has, and cheap to step.
fn large() -> Scene {
    scene("world.size = [900, 900]\ngroups.many = { model = 'vicsek', count = 140000 }\ngroups.few.count = 9")
}

fn saved(scene: &Scene, steps: u64, ranks: usize) -> Vec<u8> {
    let mut files = on_ranks(ranks, |peers| {
        let mut bytes = Vec::new();
        slab_after(scene, steps, peers).unwrap().save(&mut bytes).unwrap();
        bytes
    });
    files.remove(0)
}

fn resumed(bytes: &[u8], steps: u64, ranks: usize) -> Vec<Result<u64>> {
    on_ranks(ranks, |peers| {
        let mut slab = Slab::restore(Snapshot::open(Cursor::new(bytes))?, peers)?;
        (0..steps).try_for_each(|_| slab.step()).and_then(|()| slab.hash())
    })
}

fn bytes_of(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save(&mut bytes).unwrap();
    bytes
}

#[test]
fn the_pieces_of_a_frame_make_that_of_one_process() {
    for (scene, steps, pieces) in
        [(busy(3, "open"), 22, 1), (large(), 1, 3), (scene("groups.a.count = 0"), 1, 1)]
    {
        let frames = on_ranks(3, |peers| {
            let mut frames = Vec::new();
            let read = slab_after(&scene, steps, peers).unwrap().read(|frame| {
                frames.push(frame.clone());
                Ok(())
            });
            read.map(|()| frames).unwrap()
        });
        assert_eq!(frames.iter().map(Vec::len).collect::<Vec<_>>(), [pieces, 0, 0]);
        let whole = frames.concat().into_iter().reduce(|whole, piece| Frame {
            ids: [whole.ids, piece.ids].concat(),
            groups: [whole.groups, piece.groups].concat(),
            positions: [whole.positions, piece.positions].concat(),
            velocities: [whole.velocities, piece.velocities].concat(),
            ..piece
        });
        assert!(whole == Some(world_after(&scene, steps).frame()));
    }
}

#[test]
fn a_snapshot_goes_on_with_any_number_of_processes() {
    for (scene, before, after, ranks) in
        [(busy(2, "wrap"), 10, 15, 18), (busy(3, "open"), 13, 9, 3), (large(), 1, 1, 2)]
    {
        let hash = world_after(&scene, before + after).hash();
        let (by_ranks, by_one) = (saved(&scene, before, ranks), bytes_of(&world_after(&scene, before)));
        assert_eq!(resumed(&by_ranks, after, 4), vec![Ok(hash); 4]);
        assert_eq!(resumed(&by_one, after, 3), vec![Ok(hash); 3]);
        let mut world = World::restore(&by_ranks[..]).unwrap();
        world.advance(after);
        assert_eq!(world.hash(), hash);
    }
}

#[test]
fn what_a_host_did_before_saving_holds_across_ranks() {
    let mut world = world_after(&busy(2, "wrap"), 2);
    world.remove_agents((0..200).step_by(3));
    world.drive(4, &[50.0, 390.0], &[0.0, 1.0]).unwrap();
    let bytes = bytes_of(&world);
    world.set_forces(&vec![0.5; 2 * world.len()]).unwrap();
    assert!(resumed(&bytes_of(&world), 1, 2)[0].as_ref().unwrap_err().message.contains("extra forces"));

    world.clear_forces();
    world.set("groups.prey.count", 50).unwrap();
    world.advance(15);
    let hashes = on_ranks(3, |peers| {
        let mut slab = Slab::restore(Snapshot::open(Cursor::new(&bytes))?, peers)?;
        slab.edit(|scene| scene.groups["prey"].count = Some(50))?;
        (0..15).try_for_each(|_| slab.step()).and_then(|()| slab.hash())
    });
    assert_eq!(hashes[0], Ok(world.hash()));
}

#[test]
fn damage_that_one_rank_reads_stops_them_all() {
    let mut bytes = saved(&busy(2, "wrap"), 1, 2);
    let at = bytes.len() - 40;
    bytes[at] ^= 1;
    let mut messages: Vec<_> = resumed(&bytes, 1, 3).into_iter().map(|it| it.unwrap_err().message).collect();
    messages.sort();
    assert_eq!(messages, [GONE, GONE, "the snapshot is damaged: a checksum is wrong"]);
    assert!(
        resumed(&bytes[..at], 1, 3).iter().all(|it| it.as_ref().unwrap_err().message.contains("cut short"))
    );
}
