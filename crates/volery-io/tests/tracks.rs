//! Trajectories as Volery and trackers write them.

use std::fmt::Write;

use volery::Frame;
use volery_io::tracks::{self, Facts, Options, Watcher};

struct Keeper(Vec<Frame>);

impl Watcher for Keeper {
    fn watch(&mut self, frame: &Frame) -> volery_io::Result<()> {
        self.0.push(frame.clone());
        Ok(())
    }
}

/// The frames, or the error from the file's name on.
fn read(text: &str, options: &Options) -> Result<(Vec<Frame>, Facts), String> {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let path = folder.path().join("a.txt");
    std::fs::write(&path, text).expect("there is room for a file");
    match tracks::read(&path, options, |_| Ok(Keeper(Vec::new()))) {
        Ok((keeper, facts)) => Ok((keeper.0, facts)),
        Err(error) => Err(error.to_string().replace(&path.display().to_string(), "a.txt")),
    }
}

fn frames(text: &str, options: &Options) -> Vec<Frame> {
    read(text, options).expect("the file is sound").0
}

#[test]
fn every_usual_form_gives_the_same_metres_and_seconds() {
    let given = Options { frame_rate: Some(2.0), unit: Some(0.01), ..Options::default() };
    let named = Options { columns: ["frame", "id", "y", "x"].map(String::from).into(), ..given.clone() };
    for (text, options) in [
        ("# framerate: 2 fps\n# id frame x/m y/m\n7\t0\t1\t2\n7\t1\t2\t2\n7\t2\t4\t3\n", &Options::default()),
        (
            "# z: height\n#framerate: 2.00\n# id frame x/cm y/cm z/cm\n7 0 100 200 176\n7 1 200 200 176\n7 2 400 300 170\n",
            &Options::default(),
        ),
        (
            "#framerate: 2\n#X,Y,Z: the coordinates (in metres)\n\n#ID\tFR\tX\tY\tZ\n7 0\t1 2\t0\n7 1\t2 2\t0\n7 2\t4 3\t0\n",
            &Options::default(),
        ),
        (
            "Time (ms);Track ID;X [mm];Y [mm]\n1000;7;4000;3000\n0;7;1000,0;2000\n500;7;2000;2000\n",
            &Options::default(),
        ),
        (
            "t;id;x;y\nµs;-;cm;cm\n0;7,00;100;200\n500000;7,00;200;200\n1000000;7,00;400;300\n",
            &Options::default(),
        ),
        ("# frame id x y\n0e+00 7.0e+00 100 200\n1e+00 7.0e+00 200 200\n2e+00 7.0e+00 400 300\n", &given),
        ("t id x [m] y [m]\n0 7 1 2\n0.5 7 2 2\n1 7 4 3\n", &Options::default()),
        ("# z: height\n7 0 100 200 176\n7 1 200 200 176\n7 2 400 300 176\n", &given),
        (",y,x,frame,particle\n0,200,100,0,7.0\n1,200,200,1,7.0\n2,300,400,2,7.0\n", &given),
        ("when,who,b,a,note\n0,7,200,100,\n1,7,200,200,\n2,7,300,400,fast\n", &named),
    ] {
        let (frames, facts) = read(text, options).unwrap_or_else(|error| panic!("{text:?} gave {error}"));
        let Frame { time, ids, positions, velocities, .. } = &frames[1];
        assert_eq!(
            (*time, &ids[..], &positions[..], &velocities[..]),
            (0.5, &[7][..], &[2.0, 2.0][..], &[3.0, 1.0][..]),
            "{text}"
        );
        assert!(frames[0].velocities[0].is_nan() && frames[2].velocities[0].is_nan());
        assert!(facts.has_clock && facts.unit.is_some() && frames.len() == 3);
    }
}

#[test]
fn nothing_is_guessed_of_a_file_that_does_not_say() {
    let (frames, facts) =
        read("frame,id,x,y,z\n0,1,0,0,0\n2,1,1,1,1\n4,1,8,4,2\n", &Options::default()).unwrap();
    assert_eq!((facts.has_clock, facts.frame_rate, facts.unit, facts.dimensions), (false, None, None, 3));
    assert_eq!((frames[1].step, &frames[1].velocities[..]), (2, &[2.0, 1.0, 0.5][..]));
}

#[test]
fn no_velocity_reaches_across_a_gap() {
    let mut text = String::from("frame,id,x,y\n");
    for frame in (0..12).filter(|&frame| frame != 8) {
        let x = if frame == 3 { "NaN".into() } else { frame.to_string() };
        writeln!(text, "{frame},rex,{x},0\n{frame},tom,{frame},1").unwrap();
    }
    let frames = frames(&text, &Options::default());
    let known = frames.iter().map(|frame| frame.agents().filter(|it| it.velocity == [1.0, 0.0]).count());
    assert_eq!(known.collect::<Vec<_>>(), [0, 2, 1, 1, 1, 2, 2, 0, 0, 2, 0]);
    assert_eq!(frames[3].ids.len(), 1);
}

#[test]
fn a_wrapped_track_keeps_its_speed_or_is_noticed() {
    let text =
        (0..30).fold("frame,id,x,y\n".to_owned(), |text, at| text + &format!("{at},0,{},1\n", at % 10));
    assert!(read(&text, &Options::default()).unwrap().1.jumps);
    let (frames, facts) = read(&text, &Options { period: vec![10.0, 0.0], ..Options::default() }).unwrap();
    assert!(!facts.jumps && frames[1..29].iter().all(|frame| frame.velocities == [1.0, 0.0]));
}

#[test]
fn a_selection_keeps_its_agents_with_their_velocities() {
    let mut text = String::from("step,id,group,x,y\n");
    for (step, id) in (0..5).flat_map(|step| (0..6).map(move |id| (step, id))) {
        writeln!(text, "{step},{id},{},{step},{id}", if id < 4 { "sheep" } else { "dogs" }).unwrap();
    }
    let options = Options {
        groups: vec!["sheep".into()],
        ids: ["0", "2-9"].map(|ids| ids.parse().unwrap()).into(),
        frames: Some(1.0..=2.0),
        within: Some([[9.0, 2.5], [0.5, -1.0]]),
        ..Options::default()
    };
    let kept: Vec<_> =
        frames(&text, &options).into_iter().map(|it| (it.step, it.ids, it.velocities)).collect();
    assert_eq!(kept, [1, 2].map(|step| (step, vec![0, 2], vec![1.0, 0.0, 1.0, 0.0])));
    let error = read(&text, &Options { groups: vec!["shep".into()], ..options }).unwrap_err();
    assert!(error.ends_with("did you mean `sheep`?"), "{error}");
}

#[test]
fn long_files_read_alike_in_any_order_and_name_the_line_at_fault() {
    let row = |(frame, id): (u32, u32)| format!("{frame},{id},{},{},1,0\r\n", frame + id, frame % 7);
    let text = |rows: &mut dyn Iterator<Item = (u32, u32)>| {
        "frame,id,x,y,vx,vy\r\n".to_owned() + &rows.map(row).collect::<String>()
    };
    // The first id alone outlasts the rows by which the order is judged.
    let by_frame = text(&mut (0..140_000).flat_map(|frame| [(frame, 1), (frame, 0)]));
    let by_id = text(&mut (0..2).flat_map(|id| (0..140_000).map(move |frame| (frame, id))));
    let expected = frames(&by_frame, &Options::default());
    assert!(expected.len() == 140_000 && frames(&by_id, &Options::default()) == expected);
    let error = read(&(by_frame + "\r\n140000,0,one,2,3,4\r\n"), &Options::default()).unwrap_err();
    assert_eq!(error, "a.txt:280003: column `x`: \"one\" is not a number");
}

#[test]
fn a_fault_is_named() {
    for (text, expected) in [
        ("", "a.txt: there is no trajectory"),
        ("1.5 2.5 3.5 4.5\n", "a.txt: there is no trajectory"),
        ("frame,id,x,y\n", "a.txt: the table has a header but no rows"),
        ("frame,x,y\n0,1,2\n", "a.txt:1: the table has no column `id`"),
        ("id,x,y\n0,1,2\n", "a.txt:1: the table has no column `frame` or `time`"),
        ("frame,id,x,y,x\n", "a.txt:1: the table has more than one column `x`"),
        ("frame,id,x,y\n0,1,nan,\n", "a.txt: no row has a position"),
        ("frame,id,x,y\n0,,1,2\n", "a.txt:2: column `id` is empty"),
        ("frame,id,x,y\n,1,1,2\n", "a.txt:2: column `frame` is empty"),
        ("frame,id,x,y\n0,1,1e30,2\n", "a.txt:2: column `x`: \"1e30\" is beyond the limit"),
        ("frame,id,x,y\n4,rex,1,2\n4,rex,3,4\n", "a.txt: the id \"rex\" stands twice in frame 4"),
        ("frame,time,id,x,y\n0,5,1,1,2\n1,4,1,1,2\n", "the time goes back from frame 0 to frame 1"),
    ] {
        let error = read(text, &Options::default()).unwrap_err();
        assert!(error.starts_with(expected), "{text:?} gave {error}");
    }
}
